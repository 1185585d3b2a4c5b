package dev.idgen.migrate.online;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.migrate.GuardMode;
import dev.idgen.migrate.Step;
import dev.idgen.migrate.testing.FailingDataSource;
import dev.idgen.migrate.testing.OnlineMigrationFixture;
import dev.idgen.testing.Server;
import java.time.Duration;
import javax.sql.DataSource;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class OnlineFinishTest extends OnlineMigrationFixture {
    private static final String INSERT_WITHOUT_ID = "INSERT INTO t () VALUES ()";

    @ParameterizedTest
    @EnumSource
    void anInsertWithoutAnIdDuringTheCopyOrBeforeAResumeStopsTheSwap(GuardMode mode) {
        openDatabase(Server.MYSQL, "CREATE TABLE t (id BIGINT AUTO_INCREMENT PRIMARY KEY)", INSERT_WITHOUT_ID);
        buildMigration().guard(mode);

        assertThatThrownBy(() -> finishWithConcurrentWrite(INSERT_WITHOUT_ID))
                .hasMessageContainingAll("without an id", "were not swapped");
        execute(INSERT_WITHOUT_ID);
        assertThatThrownBy(() -> finishWithConcurrentWrite("DO 0"))
                .hasMessageContainingAll("without an id", "were not swapped");

        finishWithConcurrentWrite("INSERT INTO t VALUES (" + SNOWFLAKE_ID + ")");
        assertThat(getSteps()).containsExactly(Step.FINISHED);
        assertThat(queryLong("SELECT COUNT(*) FROM t")).isEqualTo(4);
    }

    private void finishWithConcurrentWrite(String statementAfterCopy) {
        DataSource writing = FailingDataSource.interceptSql(newDataSource(), sql -> {
            if (sql.startsWith("ANALYZE")) {
                execute(statementAfterCopy);
            }
            return sql;
        });
        newOnlineBuilder(writing).watch(Duration.ofMillis(1)).build().finish();
    }
}
