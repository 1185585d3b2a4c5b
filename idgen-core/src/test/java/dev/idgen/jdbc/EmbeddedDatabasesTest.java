package dev.idgen.jdbc;

import com.zaxxer.hikari.HikariDataSource;
import dev.idgen.lease.LeaseStore;
import dev.idgen.lease.LeaseStoreContract;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@ValueSource(
        strings = {
            "jdbc:sqlite:%s/leases.db",
            "jdbc:derby:memory:%s;create=true",
            "jdbc:hsqldb:mem:%s",
            "jdbc:h2:file:%s/leases"
        })
class EmbeddedDatabasesTest extends LeaseStoreContract {
    @Parameter
    String urlTemplate;

    private final HikariDataSource pool = new HikariDataSource();
    private final LeaseStore store = new JdbcLeaseStore(pool);

    @BeforeEach
    void configurePool(@TempDir Path directory) {
        pool.setJdbcUrl(urlTemplate.formatted(directory));
    }

    @AfterEach
    void closePool() {
        pool.close();
    }

    @Override
    protected LeaseStore store() {
        return store;
    }

    @Override
    protected boolean tellsTime() {
        return urlTemplate.startsWith("jdbc:h2:");
    }

    @Override
    protected void wipe() throws SQLException {
        try (Connection connection = pool.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute("DROP TABLE idgen_lease");
        }
    }
}
