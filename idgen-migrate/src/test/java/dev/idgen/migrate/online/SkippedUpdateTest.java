package dev.idgen.migrate.online;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.migrate.Step;
import dev.idgen.migrate.testing.FailingDataSource;
import dev.idgen.migrate.testing.OnlineMigrationFixture;
import dev.idgen.testing.Server;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SkippedUpdateTest extends OnlineMigrationFixture {
    @ParameterizedTest
    @CsvSource({"MARIADB, ANALYZE", "MARIADB, RENAME", "MYSQL, ANALYZE", "MYSQL, ',SWAP,'"})
    void rowsSkippedByUpdateIgnoreCauseNoErrorAndStayUnchanged(Server server, String statementText) {
        openDatabase(
                server,
                "CREATE TABLE teams (id SERIAL_KEY)",
                "CREATE TABLE players (id SERIAL_KEY, team INT, name VARCHAR(9) UNIQUE, FOREIGN KEY (team) REFERENCES teams (id))",
                "INSERT INTO teams VALUES (1), (2)",
                "INSERT INTO players VALUES (1, 1, 'a'), (2, 1, 'b'), (3, 1, 'c')");
        AtomicInteger updateCount = new AtomicInteger();

        newOnlineBuilder(FailingDataSource.interceptSql(newDataSource(), sql -> {
                    if (sql.contains(statementText)) {
                        updateCount.incrementAndGet();
                        execute(
                                "UPDATE IGNORE players SET team = 9 WHERE id = 1",
                                "UPDATE IGNORE players SET name = 'a' WHERE id = 2",
                                "UPDATE IGNORE players SET id = 1 WHERE id = 2",
                                "UPDATE IGNORE teams SET id = 7 WHERE id = 1",
                                "UPDATE IGNORE players SET id = 4, team = 2 WHERE id = 3",
                                "UPDATE IGNORE players SET name = 'C' WHERE id = 4");
                    }
                    return sql;
                }))
                .build()
                .widen();

        assertThat(updateCount).hasPositiveValue();
        assertThat(getSteps()).doesNotContain(Step.NARROW);
        assertThat(queryLong("SELECT SUM(id) FROM teams")).isEqualTo(3);
        assertThat(queryLong(
                        "SELECT GROUP_CONCAT(id, team, name ORDER BY id) = CAST('11a,21b,42C' AS BINARY) FROM players"))
                .isOne();
    }
}
