package dev.idgen.migrate.commands;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.migrate.GuardMode;
import dev.idgen.migrate.Plan;
import dev.idgen.migrate.Step;
import dev.idgen.migrate.testing.MigrationFixture;
import dev.idgen.migrate.testing.TestSchemas;
import dev.idgen.testing.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import liquibase.Contexts;
import liquibase.Liquibase;
import liquibase.database.jvm.JdbcConnection;
import liquibase.resource.DirectoryResourceAccessor;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Generates files on one database and runs them on another, as from development to production. */
class PlanTest extends MigrationFixture {
    @TempDir
    Path directory;

    @Test
    void listsEveryStepInOrderAndChangesNothing() {
        openShopDatabase(Server.MARIADB);
        String before = dumpSchema();

        Plan plan = buildMigration("customers").plan(GuardMode.TICKET);

        assertThat(plan.toString())
                .containsSubsequence(
                        "Long ids",
                        "idgen-migrate widen",
                        "Blocks reads and writes of customers, orders",
                        "MODIFY `id` bigint",
                        "idgen-migrate guard",
                        "CREATE TRIGGER",
                        "POINT OF NO RETURN",
                        "Wait for the rollout",
                        "idgen-migrate finish",
                        "DROP TRIGGER");
        Plan planWithoutMode = buildMigration("customers").plan(null);
        assertThat(planWithoutMode.toString())
                .containsSubsequence("MODIFY", "--mode ticket", "--mode ceiling", "NO RETURN", "finish");
        assertThatThrownBy(() -> planWithoutMode.liquibaseFiles(false)).hasMessageContaining("--mode ticket");
        assertThat(dumpSchema()).isEqualTo(before);
    }

    @ParameterizedTest
    @CsvSource({"H2,", "POSTGRESQL,", "MYSQL,TICKET", "MARIADB,CEILING"})
    void flywayRunsOneFileBeforeTheRollOutAndOneAfter(Server server, GuardMode mode) throws IOException {
        openDatabase(server, TestSchemas.getStatements(server));
        writeFiles(buildMigration().plan(mode).flywayFiles("2", false));
        buildMigration().widen();
        buildMigration().guard(mode);
        String guarded = dumpSchema();
        writeFiles(buildMigration().plan(null).flywayFiles("3", false));
        buildMigration().finish();
        String finished = dumpSchema();
        assertThat(buildMigration().plan(null).flywayFiles("4", false)).isEmpty();

        openDatabase(server, TestSchemas.getStatements(server));
        runFlyway("2");
        assertThat(getSteps()).containsExactly(Step.GUARDED);
        runFlyway("3");
        execute("DROP TABLE \"flyway_schema_history\"");
        assertThat(dumpSchema()).isEqualTo(finished);

        buildMigration().rollback();
        assertThat(getSteps()).containsExactly(Step.GUARDED);
        dropSqlIdObjects();
        assertThat(removeSequenceDetails(dumpSchema())).isEqualTo(removeSequenceDetails(guarded));
    }

    @ParameterizedTest
    @CsvSource({"H2,", "POSTGRESQL,", "MYSQL,CEILING", "MARIADB,TICKET"})
    void liquibaseRunsEveryStep(Server server, GuardMode mode) throws Exception {
        openDatabase(server, TestSchemas.getStatements(server));
        Map<String, String> files = buildMigration().plan(mode).liquibaseFiles(true);
        writeFiles(files);
        buildMigration().widen();
        buildMigration().guard(mode);
        buildMigration().finish();
        String finished = dumpSchema();

        openDatabase(server, TestSchemas.getStatements(server));
        try (Liquibase liquibase = new Liquibase(
                files.keySet().iterator().next(),
                new DirectoryResourceAccessor(directory),
                new JdbcConnection(db.dataSource().getConnection()))) {
            liquibase.update(new Contexts());
        }

        execute(
                isMySqlFamily()
                        ? "DROP TABLE DATABASECHANGELOG, DATABASECHANGELOGLOCK"
                        : "DROP TABLE databasechangelog, databasechangeloglock");
        assertThat(dumpSchema()).isEqualTo(finished);
    }

    /** Finish drops an identity's sequence, together with its comment and grants. */
    private static String removeSequenceDetails(String schema) {
        return schema.replaceAll("(?m)^.* ON SEQUENCE public.users_id_seq .*\\n", "");
    }

    private void writeFiles(Map<String, String> files) throws IOException {
        for (Map.Entry<String, String> file : files.entrySet()) {
            Files.writeString(directory.resolve(file.getKey()), file.getValue());
        }
    }

    private void runFlyway(String target) {
        assertThat(Flyway.configure()
                        .dataSource(db.dataSource())
                        .locations("filesystem:" + directory)
                        .baselineOnMigrate(true)
                        .target(target)
                        .load()
                        .migrate()
                        .migrationsExecuted)
                .isOne();
    }
}
