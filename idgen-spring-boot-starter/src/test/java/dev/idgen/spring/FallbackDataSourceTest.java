package dev.idgen.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.idgen.testing.Server;
import dev.idgen.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.datasource.DelegatingDataSource;

class FallbackDataSourceTest {
    @Test
    void closingWhileTheFallbackPoolStartsLeavesNoConnectionOpen() throws SQLException {
        List<Runnable> closeActions = new ArrayList<>();
        List<Connection> fallbackConnections = new CopyOnWriteArrayList<>();
        AtomicBoolean closesOnConnect = new AtomicBoolean();
        try (TestDatabase database = Server.POSTGRESQL.newDatabase();
                HikariDataSource pool = new HikariDataSource()) {
            pool.setMaximumPoolSize(1);
            pool.setDataSource(new DelegatingDataSource(database.dataSource()) {
                @Override
                public Connection getConnection() throws SQLException {
                    Connection connection = super.getConnection();
                    if (closesOnConnect.get()) {
                        fallbackConnections.add(connection);
                        closeActions.forEach(Runnable::run);
                    }
                    return connection;
                }
            });
            DataSource dataSource = FallbackDataSource.wrapIfSupported(pool, closeActions::add);
            try (Connection _ = pool.getConnection()) {
                closesOnConnect.set(true);

                dataSource.getConnection();

                assertThat(fallbackConnections).hasSize(1);
                assertThat(fallbackConnections.getFirst().isClosed()).isTrue();
                assertThatThrownBy(dataSource::getConnection).hasMessageContaining("has closed");
            }
        }
    }
}
