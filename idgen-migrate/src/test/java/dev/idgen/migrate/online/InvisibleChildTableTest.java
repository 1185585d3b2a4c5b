package dev.idgen.migrate.online;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.util.DriverDataSource;
import dev.idgen.migrate.testing.DatabaseDumps;
import dev.idgen.migrate.testing.FailingDataSource;
import dev.idgen.migrate.testing.OnlineMigrationFixture;
import dev.idgen.testing.Server;
import dev.idgen.testing.TestDatabase;
import java.util.Properties;
import javax.sql.DataSource;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class InvisibleChildTableTest extends OnlineMigrationFixture {
    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void childTableInvisibleToTheUserStopsTheRun(Server server) {
        openDatabase(server, "CREATE TABLE \"café-s\" (id SERIAL_KEY)");
        TestDatabase shop = db;
        String user = shop.name().substring(0, 30);
        String addChild = "CREATE TABLE \"hidden-é\" (c INT, FOREIGN KEY (c) REFERENCES %s.\"café-s\" (id))"
                .formatted(shop.name());
        DataSource restrictedSource = new DriverDataSource(
                shop.url().replaceFirst("user=[^&]*&password=[^&]*", "user=" + user + "&password=idgen"),
                null,
                new Properties(),
                null,
                null);
        String before = dumpSchema();
        TestDatabase other = openDatabase(server, addChild, "CREATE USER " + user + " IDENTIFIED BY 'idgen'");
        try {
            execute("GRANT ALL ON " + shop.name() + ".* TO " + user, "GRANT PROCESS, SUPER ON *.* TO " + user);
            String reason = other.name() + ".hidden-é refers to \"café-s\"";

            assertThatThrownBy(() -> newOnlineBuilder(restrictedSource).build().widen())
                    .hasMessageContaining(reason);
            assertThatThrownBy(() -> newBuilder(restrictedSource).build().widen())
                    .hasMessageContaining(reason);
            assertThat(DatabaseDumps.dumpSchema(shop)).isEqualTo(before);

            execute("DROP TABLE \"hidden-é\"");
            assertThat(new FailingDataSource(restrictedSource, sql -> sql.startsWith("ANALYZE"))
                            .runUntilFailure(
                                    source -> newOnlineBuilder(source).build().widen()))
                    .isTrue();
            execute(addChild);
            assertThatThrownBy(() -> newOnlineBuilder(restrictedSource).build().widen())
                    .hasMessageContaining("have changed since");
        } finally {
            execute("DROP USER " + user);
        }
    }
}
