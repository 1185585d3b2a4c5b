package dev.idgen.migrate.sqlids;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.IdLayout;
import dev.idgen.SnowflakeGenerator;
import dev.idgen.jdbc.JdbcLeaseStore;
import dev.idgen.migrate.GuardMode;
import dev.idgen.migrate.InsertsWithoutId;
import dev.idgen.migrate.Migration;
import dev.idgen.migrate.Step;
import dev.idgen.migrate.testing.DatabaseClients;
import dev.idgen.migrate.testing.FailingDataSource;
import dev.idgen.migrate.testing.MigrationFixture;
import dev.idgen.segment.SegmentGenerator;
import dev.idgen.testing.Conditions;
import dev.idgen.testing.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import liquibase.Contexts;
import liquibase.Liquibase;
import liquibase.database.jvm.JdbcConnection;
import liquibase.resource.DirectoryResourceAccessor;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class FinishWithSqlIdsTest extends MigrationFixture {
    private static final String INSERT = "INSERT INTO task (title) VALUES ('a')";
    private static final String COUNT_SNOWFLAKE_ROWS = "SELECT COUNT(*) FROM task WHERE id > " + SNOWFLAKE_ID;

    private void openGuardedDatabase(Server server, GuardMode mode) {
        openDatabase(
                server,
                "CREATE TABLE task (id " + (server == Server.POSTGRESQL ? "serial PRIMARY KEY" : "SERIAL_KEY")
                        + ", title VARCHAR(40))",
                INSERT);
        buildMigration().widen();
        buildMigration().guard(mode);
    }

    @ParameterizedTest
    @EnumSource
    void everyKindOfInsertGetsAnIdAndRollbackRestoresAutoIncrement(Server server) throws SQLException {
        openGuardedDatabase(server, GuardMode.TICKET);

        buildMigration().finish();
        execute(INSERT, "INSERT INTO task (title) SELECT title FROM task", "INSERT INTO task VALUES (7, 'explicit')");

        assertThat(getSteps()).containsExactly(Step.FINISHED);
        assertThat(buildMigration().check().keys().getFirst().problems()).isEmpty();
        assertThat(buildMigration().plan(null).stages()).isEmpty();
        assertThat(queryLong(COUNT_SNOWFLAKE_ROWS + " AND idgen_worker(id) = 1023"))
                .isEqualTo(3);
        try (Connection connection = db.dataSource().getConnection();
                Statement statement = connection.createStatement()) {
            statement.executeUpdate(INSERT, Statement.RETURN_GENERATED_KEYS);
            try (ResultSet keys = statement.getGeneratedKeys()) {
                if (keys.next() || server != Server.MARIADB) {
                    assertThat(keys.getLong(1)).isEqualTo(queryLong("SELECT MAX(id) FROM task"));
                }
            }
        }

        buildMigration().rollback();
        execute(INSERT);

        assertThat(getSteps()).containsExactly(Step.GUARDED);
        assertThat(queryLong("SELECT COUNT(*) FROM task WHERE id = 8")).isEqualTo(1);
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
    void noInsertFailsWhileFinishRuns(Server server) throws Exception {
        openGuardedDatabase(server, GuardMode.TICKET);
        AtomicBoolean stopped = new AtomicBoolean();
        try (var executor = Executors.newSingleThreadExecutor()) {
            Future<Long> insertCount = executor.submit(() -> {
                long count = 0;
                try (Connection connection = db.dataSource().getConnection();
                        var insert = connection.prepareStatement(INSERT)) {
                    while (!stopped.get()) {
                        count += insert.executeUpdate();
                    }
                }
                return count;
            });
            try {
                Conditions.waitUntil(() -> queryLong("SELECT COUNT(*) FROM task") > 20);
                // PostgreSQL does not watch, because no writer can break.
                newBuilder()
                        .watch(Duration.ofSeconds(server == Server.POSTGRESQL ? 600 : 0))
                        .build()
                        .finish();
                Conditions.waitUntil(() -> insertCount.isDone() || queryLong(COUNT_SNOWFLAKE_ROWS) > 20);
            } finally {
                stopped.set(true);
            }
            assertThat(queryLong("SELECT " + insertCount.get() + " + 1 - COUNT(*) FROM task WHERE id > 0"))
                    .isZero();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void afterTheCeilingGuardInsertsAreRejectedUntilTheUserOptsIn(Server server) {
        openGuardedDatabase(server, GuardMode.CEILING);
        String insertIgnore = "INSERT IGNORE INTO task (title) VALUES ('a'), ('b'), ('c')";
        String tableIdQuery = "SELECT table_id FROM information_schema."
                + (server == Server.MYSQL ? "innodb_tables" : "innodb_sys_tables") + " WHERE name = '" + db.name()
                + "/task'";
        long tableId = queryLong(tableIdQuery);

        buildMigration().finish();

        assertThat(queryLong(tableIdQuery)).as("the table was not copied").isEqualTo(tableId);
        assertThatThrownBy(() -> execute("SET sql_mode = ''", insertIgnore)).hasMessageContaining("The row has no id");
        assertThat(queryLong("SELECT COUNT(*) FROM task")).isEqualTo(1);

        newBuilder().insertsWithoutId(InsertsWithoutId.FILL).build().finish();
        buildMigration().finish();
        execute(insertIgnore, "INSERT INTO task VALUES (0, 'zero'), (NULL, 'null')");

        assertThat(queryLong(COUNT_SNOWFLAKE_ROWS + " AND idgen_worker(id) = 1023"))
                .isEqualTo(5);
    }

    @Test
    void sessionThatUsedTheOldSequenceGetsNoStaleCurrval() throws SQLException {
        openGuardedDatabase(Server.POSTGRESQL, null);
        execute("GRANT USAGE ON task_id_seq TO pg_monitor", "COMMENT ON SEQUENCE task_id_seq IS 'it''s ours'");
        String schemaBefore = dumpSchema();
        try (Connection connection = db.dataSource().getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(INSERT);

            buildMigration().finish();
            statement.execute(INSERT);

            assertThatThrownBy(() -> statement.execute("SELECT currval('task_id_seq')"))
                    .hasMessageContaining("not yet defined");
        }
        assertThat(queryLong("SELECT nextval(pg_get_serial_sequence('task', 'id'))"))
                .isEqualTo(3);
        buildMigration().rollback();
        assertThat(dumpSchema().lines()).containsAll(schemaBefore.lines().toList());
    }

    @Test
    void keyWhoseSequenceAnotherTableUsesRejectsInsertsByDefault() {
        openGuardedDatabase(Server.POSTGRESQL, null);
        execute("CREATE TABLE note (id bigint PRIMARY KEY DEFAULT nextval('task_id_seq'))");

        buildMigration("task").finish();

        assertThatThrownBy(() -> execute(INSERT)).hasMessageContaining("null value");
        execute("INSERT INTO note DEFAULT VALUES");
    }

    @ParameterizedTest
    @ValueSource(strings = {"task.id", "NONE"})
    void repeatedFinishKeepsTheActionOfAKeyWithASharedSequence(String sequenceOwner) {
        openGuardedDatabase(Server.POSTGRESQL, null);
        execute(
                "ALTER SEQUENCE task_id_seq OWNED BY " + sequenceOwner,
                "CREATE TABLE note (id bigint PRIMARY KEY DEFAULT nextval('task_id_seq'))");

        buildMigration("task").finish();
        buildMigration("task").finish();

        assertThatThrownBy(() -> execute(INSERT)).hasMessageContaining("null value");

        newBuilder("task").insertsWithoutId(InsertsWithoutId.FILL).build().finish();
        buildMigration("task").finish();
        execute(INSERT);

        assertThat(queryLong(COUNT_SNOWFLAKE_ROWS)).isEqualTo(1);
    }

    @Test
    void insertRightAfterABlockingCopyGetsAnId() {
        openGuardedDatabase(Server.MYSQL, GuardMode.CEILING);
        AtomicBoolean copied = new AtomicBoolean();
        AtomicBoolean unlocked = new AtomicBoolean();
        DataSource inserting = FailingDataSource.interceptSql(db.dataSource(), sql -> {
            if (unlocked.getAndSet(sql.startsWith("UNLOCK") && copied.getAndSet(false))) {
                execute("INSERT IGNORE INTO task (title) SELECT 'a'");
            }
            if (sql.contains("`task`") && sql.contains("MODIFY")) {
                copied.set(true);
            }
            return sql;
        });

        newBuilder(inserting)
                .blocking()
                .insertsWithoutId(InsertsWithoutId.FILL)
                .build()
                .finish();
        execute("INSERT INTO task (title) SELECT 'b'");

        assertThat(db.queryStrings("SELECT title FROM task WHERE id > " + SNOWFLAKE_ID + " ORDER BY id"))
                .containsExactly("a", "b");
    }

    @ParameterizedTest
    @EnumSource
    void liquibaseFileInstallsTheDefaultInAnotherDatabase(Server server, @TempDir Path directory) throws Exception {
        String createTable = "CREATE TABLE task (id BIGINT PRIMARY KEY, title VARCHAR(40))";
        openDatabase(server, createTable);
        Migration migration = Migration.builder(db.dataSource()).table("task").build();
        Map.Entry<String, String> file = migration
                .planSqlIds(false)
                .liquibaseFiles(false)
                .entrySet()
                .iterator()
                .next();
        Files.writeString(directory.resolve(file.getKey()), file.getValue());

        openDatabase(server, createTable);
        try (Liquibase liquibase = new Liquibase(
                file.getKey(),
                new DirectoryResourceAccessor(directory),
                new JdbcConnection(db.dataSource().getConnection()))) {
            liquibase.update(new Contexts());
        }
        execute(INSERT);

        assertThat(queryLong("SELECT idgen_worker(id) FROM task")).isEqualTo(1023);
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
    void routineThatReadsTheGeneratedKeyBlocksFinish(Server server) {
        openGuardedDatabase(server, GuardMode.TICKET);
        execute(
                isMySqlFamily()
                        ? "CREATE PROCEDURE add_task() BEGIN " + INSERT + "; SELECT LAST_INSERT_ID(); END"
                        : "CREATE FUNCTION add_task() RETURNS bigint LANGUAGE plpgsql AS $$ BEGIN " + INSERT
                                + "; RETURN currval(pg_get_serial_sequence('task', 'id')); END $$");

        assertThatThrownBy(() -> buildMigration().finish()).hasMessageContaining("add_task reads the generated value");

        assertThat(getSteps()).containsExactly(Step.GUARDED);
    }

    @ParameterizedTest
    @EnumSource(names = {"H2", "MARIADB"})
    void keyThatSegmentsServeGetsNoSnowflakeDefault(Server server) {
        openGuardedDatabase(server, GuardMode.TICKET);
        try (SegmentGenerator segments = SegmentGenerator.builder(new JdbcLeaseStore(db.dataSource()))
                .startAbove(100)
                .build()) {
            execute("INSERT INTO task VALUES (" + segments.nextId() + ", 'segment')");
        }

        buildMigration().finish();

        assertThatThrownBy(() -> execute(INSERT)).hasMessageMatching("(?s).*(NULL not allowed|The row has no id).*");
    }

    @ParameterizedTest
    @EnumSource
    void oneFlywayFileSelectsAWorkerInEachEnvironment(Server server, @TempDir Path directory) throws Exception {
        String createTable = "CREATE TABLE task (id BIGINT PRIMARY KEY, title VARCHAR(40))";
        openDatabase(server, createTable);
        Migration migration = Migration.builder(db.dataSource()).table("task").build();
        for (Map.Entry<String, String> file :
                migration.planSqlIds(false).flywayFiles("2", false).entrySet()) {
            Files.writeString(directory.resolve(file.getKey()), file.getValue());
        }
        Files.writeString(directory.resolve("V3__seed.sql"), INSERT + ";");

        for (int expectedWorker : List.of(1023, 63)) {
            openDatabase(server, createTable);
            if (expectedWorker == 63) {
                SnowflakeGenerator.builder()
                        .store(new JdbcLeaseStore(db.dataSource()))
                        .build()
                        .close();
                execute("UPDATE idgen_lease SET worker = 40 WHERE worker >= 0");
            }
            Flyway.configure()
                    .dataSource(db.dataSource())
                    .locations("filesystem:" + directory)
                    .baselineOnMigrate(true)
                    .load()
                    .migrate();

            assertThat(IdLayout.DEFAULT.decode(queryLong("SELECT id FROM task")).worker())
                    .isEqualTo(expectedWorker);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void restoredDumpContinuesAboveEveryIssuedIdAlthoughItsClockIsBehind(Server server) {
        openGuardedDatabase(server, GuardMode.TICKET);
        buildMigration().finish();
        long futureId = IdLayout.DEFAULT.firstIdAt(Instant.now().plusSeconds(3600)) | 1023 << 12;
        execute(
                isMySqlFamily()
                        ? "SET timestamp = UNIX_TIMESTAMP() + 3700"
                        : "SELECT setval('idgen_counter', " + futureId + ")",
                INSERT);
        long lastId = queryLong("SELECT MAX(id) FROM task");
        String dump = isMySqlFamily()
                ? DatabaseClients.run(db, "mariadb-dump", "", "--routines")
                : DatabaseClients.run(db, "pg_dump", "");

        openDatabase(server);
        DatabaseClients.run(db, isMySqlFamily() ? "mysql" : "psql", dump);
        execute(INSERT);

        assertThat(lastId).isGreaterThan(futureId);
        assertThat(queryLong("SELECT COUNT(*) FROM task WHERE id > " + lastId)).isEqualTo(1);
    }

    /** Runs the examples of docs/sql-ids.md that name the server in their first line. */
    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
    void documentedExamplesSelectTheirRow(Server server) throws IOException {
        openDatabase(server);
        buildMigration().installSqlIds(false);
        List<String> examples = Pattern.compile(
                        "(?s)```sql\n-- " + (isMySqlFamily() ? "MySQL" : "PostgreSQL") + ".*?\n(.*?);\n```")
                .matcher(Files.readString(Path.of("../docs/sql-ids.md")))
                .results()
                .map(match -> match.group(1))
                .toList();

        assertThat(examples).hasSize(2).allSatisfy(example -> {
            List<String> statements = List.of(example.split(";\n", -1));
            execute(statements.subList(0, statements.size() - 1).toArray(String[]::new));
            assertThat(db.queryStrings(statements.getLast())).hasSize(1);
        });
    }

    @ParameterizedTest
    @EnumSource
    void namesOfKeysStayTextInTheInstallationScript(Server server) {
        String table = "\"t{{layout}}$idgen$'%s\"";
        openDatabase(server, "CREATE TABLE " + table + " (\"{{0}}\" SERIAL_KEY, title VARCHAR(9))");
        buildMigration().widen();
        buildMigration().guard(GuardMode.TICKET);

        buildMigration().finish();
        execute("INSERT INTO " + table + " (title) VALUES ('a')");

        assertThat(queryLong("SELECT \"{{0}}\" FROM " + table)).isGreaterThan(SNOWFLAKE_ID);
    }
}
