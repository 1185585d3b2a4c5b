package dev.idgen.jdbc;

import static dev.idgen.jdbc.LeaseTableTest.createRecord;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.util.DriverDataSource;
import dev.idgen.InvalidConfigurationException;
import dev.idgen.lease.LeaseStore;
import dev.idgen.lease.TestContext;
import dev.idgen.testing.Server;
import dev.idgen.testing.TestDatabase;
import dev.idgen.testing.Threads;
import java.util.Properties;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresqlTablesTest {
    private static final String COUNT_TABLES = "SELECT COUNT(*) FROM pg_class WHERE relname = 'idgen_lease'";

    @AutoClose
    private final TestDatabase database = Server.POSTGRESQL.newDatabase();

    private DataSource createDataSource(String urlParameters) {
        return new DriverDataSource(database.url() + "&" + urlParameters, null, new Properties(), null, null);
    }

    @Test
    void refusesSecondTableAndAcceptsBothRemedies() {
        database.execute("CREATE SCHEMA shop", "CREATE SCHEMA billing");
        new JdbcLeaseStore(createDataSource("currentSchema=shop")).compareAndSet(null, createRecord(1, "shop"));
        DataSource billing = createDataSource("currentSchema=billing");

        assertThatThrownBy(() -> new JdbcLeaseStore(billing).readAll("default"))
                .isInstanceOf(InvalidConfigurationException.class)
                .hasMessageContainingAll("already exists in schema shop", "idgen.lease.jdbc.allow-second-table=true");
        assertThat(new JdbcLeaseStore(createDataSource("currentSchema=billing,shop")).readAll("default"))
                .containsExactly(createRecord(1, "shop"));
        assertThat(database.queryLong(COUNT_TABLES)).isOne();

        TestContext context = new TestContext("jdbc").withStoreSetting("allow-second-table", true);
        assertThat(context.withClient(billing).generateOneId()).isPositive();
        assertThat(database.queryLong(COUNT_TABLES)).isEqualTo(2);
    }

    @Test
    void concurrentFirstStartsInDifferentSchemasCreateOneTable() throws Exception {
        for (int i = 0; i < 8; i++) {
            database.execute("CREATE SCHEMA app" + i);
        }
        String serializable = "&options=-c%20default_transaction_isolation=serializable";

        assertThat(Threads.runConcurrently(8, i -> {
                    LeaseStore store = new JdbcLeaseStore(createDataSource("currentSchema=app" + i + serializable));
                    return catchThrowable(() -> store.readAll("default")) instanceof InvalidConfigurationException;
                }))
                .containsOnlyOnce(false);
        assertThat(database.queryLong(COUNT_TABLES)).isOne();
    }

    @ParameterizedTest
    @ValueSource(strings = {"ALL TABLES", "TABLES IN SCHEMA public"})
    void doesNotCreateTableThatAPublicationWouldInclude(String scope) {
        database.execute("CREATE PUBLICATION reports FOR " + scope);
        LeaseStore store = new JdbcLeaseStore(database.dataSource());

        InvalidConfigurationException failure =
                catchThrowableOfType(InvalidConfigurationException.class, () -> store.readAll("default"));
        assertThat(failure).hasMessageContainingAll("publication reports", "on every subscriber first");
        assertThat(database.queryLong(COUNT_TABLES)).isZero();

        database.execute(failure.remedy().split("\n\n")[1]);
        assertThat(store.compareAndSet(null, createRecord(1, "first"))).isTrue();
    }

    @Test
    void reportsTruncation() {
        LeaseStore store = new JdbcLeaseStore(database.dataSource());
        store.compareAndSet(null, createRecord(1, "first"));
        assertThat(store.wasEmptied()).isFalse();

        database.execute("TRUNCATE idgen_lease");
        assertThat(store.wasEmptied()).isTrue();
    }

    @Test
    void omitsIncarnationValuesThatTheUserMayNotRead() {
        String role = database.name();
        database.execute(
                "CREATE ROLE " + role,
                "GRANT ALL ON SCHEMA public TO " + role,
                "REVOKE EXECUTE ON FUNCTION pg_control_system() FROM PUBLIC");
        try {
            assertThat(new JdbcLeaseStore(createDataSource("options=-c%20role=" + role)).readIncarnation())
                    .containsOnlyKeys("timeline", "database", "file");
        } finally {
            database.execute("DROP OWNED BY " + role, "DROP ROLE " + role);
        }
    }

    /** HikariCP closes a connection after the SQL state 0A000. */
    @Test
    void omitsOnlyTheIncarnationValueWhoseFunctionIsUnsupported() {
        database.execute("CREATE FUNCTION public.pg_walfile_name(pg_lsn) RETURNS text LANGUAGE plpgsql"
                + " AS 'BEGIN RAISE feature_not_supported; END'");
        try (HikariDataSource pool = new HikariDataSource()) {
            pool.setJdbcUrl(database.url() + "&currentSchema=public,pg_catalog");
            pool.setMaximumPoolSize(1);

            assertThat(new JdbcLeaseStore(pool).readIncarnation()).containsOnlyKeys("system", "database", "file");
        }
    }

    @Test
    void quotesTheSchemaName() {
        database.execute("CREATE SCHEMA \"It's \"\"?\"\"\"");
        LeaseStore store = new JdbcLeaseStore(createDataSource("currentSchema=%22It%27s%20%22%22%3F%22%22%22"));

        assertThat(store.compareAndSet(null, createRecord(1, "first"))).isTrue();
        assertThat(store.readIncarnation()).containsKey("file");
    }
}
