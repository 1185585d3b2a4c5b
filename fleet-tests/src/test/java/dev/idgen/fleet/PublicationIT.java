package dev.idgen.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.idgen.InvalidConfigurationException;
import dev.idgen.SnowflakeGenerator;
import dev.idgen.jdbc.JdbcLeaseStore;
import dev.idgen.testing.Conditions;
import java.sql.SQLException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.postgresql.ds.PGSimpleDataSource;

/** Logical replication from the database postgres to the database reports of the same server. */
class PublicationIT {
    private static final String CREATE_ORDERS = "CREATE TABLE orders (id BIGINT PRIMARY KEY)";

    @AutoClose
    private final PostgresqlServer server = PostgresqlServer.createAndStart();

    @Test
    void subscriberKeepsReplicatingAfterTheRefusalAndAfterItsRemedy() throws SQLException {
        createSubscription();
        PGSimpleDataSource dataSource = new PGSimpleDataSource();
        dataSource.setUrl(PostgresqlServer.buildUrl(server.port()));
        SnowflakeGenerator.Builder builder = SnowflakeGenerator.builder().store(new JdbcLeaseStore(dataSource));

        InvalidConfigurationException refusal =
                catchThrowableOfType(InvalidConfigurationException.class, builder::build);
        assertThat(refusal).hasMessageContaining("publication all_tables");
        insertOrderAndAwaitReplication(1);

        String ddl = refusal.remedy().split("\n\n")[1];
        executeOnSubscriber(ddl);
        server.execute(ddl);
        try (SnowflakeGenerator ids = builder.build()) {
            insertOrderAndAwaitReplication(ids.nextId());
        }
    }

    private void createSubscription() throws SQLException {
        server.execute("ALTER SYSTEM SET wal_level = logical");
        server.terminate();
        server.start();
        server.execute("CREATE DATABASE reports");
        server.execute(CREATE_ORDERS);
        server.execute("CREATE PUBLICATION all_tables FOR ALL TABLES");
        // Within one server, CREATE SUBSCRIPTION would wait for its own transaction while it creates the slot.
        server.execute("SELECT pg_create_logical_replication_slot('reports', 'pgoutput')");
        executeOnSubscriber(CREATE_ORDERS);
        executeOnSubscriber("CREATE SUBSCRIPTION reports CONNECTION 'host=127.0.0.1 port=" + server.port()
                + " user=idgen dbname=postgres' PUBLICATION all_tables WITH (create_slot = false, copy_data = false)");
    }

    private void insertOrderAndAwaitReplication(long id) throws SQLException {
        server.execute("INSERT INTO orders VALUES (" + id + ")");
        Conditions.waitUntil(() ->
                !executeOnSubscriber("SELECT id FROM orders WHERE id = " + id).isBlank());
    }

    private String executeOnSubscriber(String sql) {
        return server.runClient("psql", "reports", "", "-XAt", "-c", sql);
    }
}
