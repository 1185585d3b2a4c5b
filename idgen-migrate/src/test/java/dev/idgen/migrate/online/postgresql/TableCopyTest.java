package dev.idgen.migrate.online.postgresql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.util.DriverDataSource;
import dev.idgen.migrate.Migration;
import dev.idgen.migrate.Step;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.testing.DatabaseClients;
import dev.idgen.migrate.testing.DatabaseDumps;
import dev.idgen.migrate.testing.FailingDataSource;
import dev.idgen.migrate.testing.OnlineMigrationFixture;
import dev.idgen.testing.Server;
import dev.idgen.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests what an online run on PostgreSQL preserves, and how it reacts to changes during the run. */
class TableCopyTest extends OnlineMigrationFixture {
    private static final String COLUMN_ORDER_QUERY = """
            SELECT concat_ws('.', table_schema, table_name, column_name) FROM information_schema.columns
            WHERE table_schema IN ('public', 'Other Schema') ORDER BY table_schema, table_name, ordinal_position""";

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void ownerWithoutOtherPrivilegesChangesOnlyTheTypes(boolean alternateServer) throws IOException {
        TestDatabase database =
                alternateServer ? openAlternateDatabase(Server.POSTGRESQL) : openDatabase(Server.POSTGRESQL);
        String owner = database.name();
        execute(
                "CREATE ROLE " + owner + " LOGIN PASSWORD 'owner'",
                "GRANT CREATE ON DATABASE " + owner + " TO " + owner,
                "GRANT CREATE ON SCHEMA public TO " + owner);
        try {
            String setRole = "SET ROLE " + owner + ";";
            DatabaseClients.run(
                    db,
                    "psql",
                    setRole + Files.readString(Path.of("src/test/resources/hard-cases.postgresql.sql")),
                    "--set=ON_ERROR_STOP=1");
            if (alternateServer) {
                execute(setRole, """
                        CREATE TABLE modern (id serial CONSTRAINT id_set NOT NULL PRIMARY KEY, account_id int REFERENCES account NOT ENFORCED,
                            other_id int REFERENCES account, twice bigint GENERATED ALWAYS AS (id * 2::bigint) VIRTUAL, CHECK (id < 0) NOT ENFORCED);
                        COMMENT ON CONSTRAINT id_set ON modern IS 'remark';
                        INSERT INTO modern (account_id) VALUES (99);
                        ALTER TABLE modern ADD CONSTRAINT other_set NOT NULL other_id NOT VALID;
                        CREATE TABLE reading (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY) PARTITION BY HASH (id);
                        CREATE TABLE reading_all PARTITION OF reading FOR VALUES WITH (MODULUS 1, REMAINDER 0)""");
            }
            execute("REVOKE CREATE ON DATABASE " + owner + " FROM " + owner);
            String schema = dumpNormalizedSchema();
            List<String> columnOrder = db.queryStrings(COLUMN_ORDER_QUERY);
            Map<String, String> data = DatabaseDumps.digestTables(db);

            newOnlineBuilder(newOwnerSource(owner)).build().widen();

            assertThat(dumpNormalizedSchema()).isEqualTo(schema);
            assertThat(db.queryStrings(COLUMN_ORDER_QUERY)).isEqualTo(columnOrder);
            assertThat(DatabaseDumps.digestTables(db)).isEqualTo(data);
            assertThat(getSteps()).doesNotContain(Step.NARROW);
            assertThat(queryLong("SELECT * FROM busiest")).isEqualTo(2);
            assertThat(queryLong("INSERT INTO account (name) VALUES ('next') RETURNING id"))
                    .isEqualTo(16);
        } finally {
            execute("DROP OWNED BY " + owner + " CASCADE", "DROP ROLE " + owner);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            ctid >= '(8,0)'    | CREATE INDEX backwards ON t (id DESC); CLUSTER t USING backwards
            ctid >= '(8,0)'    | UPDATE t SET id = -id WHERE id % 7 = 0; DELETE FROM t WHERE id % 5 = 0
            ctid >= '(8,0)'    | TRUNCATE t; INSERT INTO t (n) VALUES (1)
            AS checksum        | ALTER TABLE t DROP CONSTRAINT t_n_key; UPDATE t SET n = 1
            AS checksum        | UPDATE idgen_new_t SET n = -n WHERE id = 7
            ANALYZE "idgen_new | SET session_replication_role = replica; UPDATE t SET n = -n
            ANALYZE "idgen_new | ALTER TABLE t DISABLE TRIGGER ALL; DELETE FROM t WHERE id = 3; ALTER TABLE t ENABLE TRIGGER ALL
            virtualxid         | TRUNCATE t; INSERT INTO t (n) VALUES (1)
            virtualxid         | CREATE INDEX late ON t (n, id); GRANT SELECT ON t TO PUBLIC; CREATE VIEW v AS SELECT * FROM t
            virtualxid         | UPDATE t SET n = -n; DELETE FROM idgen_new_t WHERE id = 9; UPDATE t SET n = 0 WHERE id = 9
            """)
    void changeDuringTheRunIsKept(String nextStatement, String change) {
        openTable();
        execute(change.replaceAll("[^;]*idgen_new_t[^;]*", ""));
        String schema = dumpNormalizedSchema();
        Map<String, String> data = DatabaseDumps.digestTables(db);
        openTable();

        widenWithAction(nextStatement, () -> execute(change));

        assertThat(dumpNormalizedSchema()).isEqualTo(schema);
        assertThat(DatabaseDumps.digestTables(db)).isEqualTo(data);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            int[] PRIMARY KEY                   | {1,2} | {3,NULL}
            int[]                               | {1,2} | [0:0]={3}
            char(10)                            | 1     | 2
            char(10) PRIMARY KEY                | 1     | 2
            varchar(10) COLLATE "C" PRIMARY KEY | 1     | 02
            """)
    void arrayOrTextReferenceIsWidenedWhileItIsUpdated(String definition, String oldValue, String newValue) {
        openDatabase(
                Server.POSTGRESQL,
                "CREATE TABLE t (id bigserial PRIMARY KEY)",
                "CREATE TABLE link (target " + definition + ")",
                "INSERT INTO link VALUES ('" + oldValue + "')");
        List<Long> logEntryCounts = new ArrayList<>();
        DataSource updating = FailingDataSource.interceptSql(newDataSource(), sql -> {
            if (sql.contains("virtualxid") && logEntryCounts.isEmpty()) {
                execute("UPDATE link SET target = '" + newValue + "'");
                logEntryCounts.add(queryLong("SELECT count(*) FROM idgen_sync_link"));
            }
            return sql;
        });

        newOnlineBuilder(updating, "t").also("link.target").build().widen();

        // A synchronous trigger that falls back to the log on every write would prevent the swap of a busy table.
        assertThat(logEntryCounts).containsExactly(0L);
        assertThat(db.queryStrings("SELECT target::text FROM link")).containsExactly(newValue);
        execute("INSERT INTO link VALUES ('" + oldValue.replace("1", String.valueOf(SNOWFLAKE_ID)) + "')");
    }

    @Test
    void forcedRowSecurityIsRefusedUnlessTheUserBypassesIt() {
        openTable();
        String owner = db.name();
        execute("CREATE ROLE " + owner + " LOGIN PASSWORD 'owner'", "GRANT CREATE ON SCHEMA public TO " + owner);
        try {
            execute(
                    "ALTER TABLE t OWNER TO " + owner + ", ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY",
                    "CREATE POLICY first_rows ON t USING (n < 10)");
            String schema = dumpNormalizedSchema();
            Migration migration = newOnlineBuilder(newOwnerSource(owner)).build();

            assertThatThrownBy(migration::widen).hasMessageContainingAll("FORCE ROW LEVEL SECURITY", "BYPASSRLS");
            execute("ALTER ROLE " + owner + " BYPASSRLS");
            migration.widen();

            assertThat(getSteps()).doesNotContain(Step.NARROW);
            assertThat(queryLong("SELECT count(*) FROM t")).isEqualTo(5000);
            assertThat(dumpNormalizedSchema()).isEqualTo(schema);
        } finally {
            execute("DROP OWNED BY " + owner + " CASCADE", "DROP ROLE " + owner);
        }
    }

    @Test
    void planRefersAPartitionKeyToTheOnlineRun() {
        openDatabase(
                Server.POSTGRESQL,
                "CREATE TABLE t (id serial PRIMARY KEY) PARTITION BY HASH (id)",
                "CREATE TABLE t_all PARTITION OF t FOR VALUES WITH (MODULUS 1, REMAINDER 0)");

        assertThatThrownBy(() -> buildMigration().plan(null))
                .hasMessageContainingAll("partition key of t", "widen --online");
        buildOnlineMigration().widen();

        assertThat(buildMigration().plan(null)).isNotNull();
        assertThat(getSteps()).doesNotContain(Step.NARROW);
    }

    @Test
    void newColumnPreventsTheSwap() {
        openTable();

        assertThatThrownBy(() -> widenWithAction("virtualxid", () -> execute("ALTER TABLE t ADD born date")))
                .hasMessageContainingAll("have changed since", "abort");
        buildOnlineMigration().abort();

        assertThat(dumpSchema()).contains("born").doesNotContain("idgen_", "bigint");
    }

    @Test
    void propertyThatTheSwapWouldLoseIsRefusedBeforeTheCopy() {
        openTable();
        execute("COMMENT ON TYPE t IS 'row type'");
        String schema = dumpSchema();

        assertThatThrownBy(() -> buildOnlineMigration().widen()).hasMessageContainingAll("would lose", "type t");

        assertThat(dumpSchema()).isEqualTo(schema);
    }

    @Test
    void snapshotFromJustBeforeTheSwapReadsItsRowsFromTheNewTable() {
        openTable();
        try (Session reader = new Session(db.dataSource()::getConnection)) {
            widenWithAction(
                    "pg_publication_rel ON prpubid = p.oid WHERE prrelid IN ('\"t\"'::regclass) UNION ALL SELECT DISTINCT",
                    () -> {
                        execute("UPDATE t SET n = -1 WHERE id = 1");
                        reader.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1");
                        execute("UPDATE t SET n = -2 WHERE id = 1");
                    });

            assertThat(reader.queryStrings("SELECT n FROM t WHERE id = 1")).containsExactly("-1");
        }
    }

    @Test
    void waitForASnapshotNamesItsSessionAndTimesOut() {
        openTable();
        try (Session backup = new Session(db.dataSource()::getConnection)) {
            backup.execute("BEGIN ISOLATION LEVEL REPEATABLE READ");
            long processId = backup.queryLong("SELECT pg_backend_pid()");

            assertThatThrownBy(() -> newOnlineBuilder(newDataSource())
                            .patience(Duration.ofMillis(300))
                            .build()
                            .widen())
                    .hasMessageContainingAll("Timed out", "session " + processId, "SELECT pg_backend_pid()");
        }
    }

    @Test
    void keptTableHasItsRowsAndReceivesNoWrites() {
        openTable();

        newOnlineBuilder(newDataSource()).keepOldTables().build().widen();
        execute("DELETE FROM t");

        assertThat(queryLong("SELECT count(*) FROM idgen_kept_t")).isEqualTo(5000);
        execute("DROP TABLE idgen_kept_t", "INSERT INTO t (n) VALUES (1)");
        assertThat(dumpSchema()).doesNotContain("idgen_");
    }

    @Test
    void swappedRunWithShadowColumnsIsCompleted() {
        openDatabase(
                Server.POSTGRESQL,
                "CREATE TABLE t (up bigint, id bigserial PRIMARY KEY)",
                "ALTER TABLE t ADD CONSTRAINT up FOREIGN KEY (up) REFERENCES t NOT VALID",
                "CREATE TABLE idgen_migration (kind varchar(32), subject varchar(32), version int, detail text, counter bigint, PRIMARY KEY (kind, subject))",
                "INSERT INTO idgen_migration VALUES ('ONLINE', 'a', 1, ',t,id,WIDEN', 0), ('ONLINE_TABLE', 'b', 1, ',t,,1,1', 0), ('ONLINE_CONSTRAINT', 'c', 1, ',t,up', 0)");

        buildMigration().widen();

        assertThat(dumpSchema()).doesNotContain("idgen_", "NOT VALID");
    }

    private DataSource newOwnerSource(String owner) {
        String url = db.url().replaceFirst("user=.*", "user=" + owner + "&password=owner");
        return new DriverDataSource(url, null, new Properties(), null, null);
    }

    private void openTable() {
        openDatabase(
                Server.POSTGRESQL,
                "CREATE TABLE t (id serial PRIMARY KEY, n int UNIQUE)",
                "INSERT INTO t (n) SELECT generate_series(1, 5000)");
    }

    /** Runs {@code action} before the first statement that contains {@code text}, once the copy has begun. */
    private void widenWithAction(String text, Runnable action) {
        AtomicBoolean copying = new AtomicBoolean();
        AtomicBoolean done = new AtomicBoolean();
        newOnlineBuilder(FailingDataSource.interceptSql(newDataSource(), sql -> {
                    copying.compareAndSet(false, sql.contains("ctid >="));
                    if (copying.get() && sql.contains(text) && !done.getAndSet(true)) {
                        action.run();
                    }
                    return sql;
                }))
                .build()
                .widen();
        assertThat(done).isTrue();
    }
}
