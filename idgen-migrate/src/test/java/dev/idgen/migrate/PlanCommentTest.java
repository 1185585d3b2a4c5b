package dev.idgen.migrate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.migrate.internal.command.PlanModel;
import dev.idgen.migrate.internal.execution.SqlStatement;
import java.util.List;
import org.junit.jupiter.api.Test;

class PlanCommentTest {
    @Test
    void longWordsAndUnusualLineEndsStayInsideTheComment() {
        String word = "x".repeat(150);
        String locks = "Locks " + word + " a\u2028b\u0085c\u2029d\re.";
        Plan plan = new Plan(new PlanModel(
                List.of(new PlanModel.Stage(
                        "Step 3", "widen", word, List.of(locks), SqlStatement.toPlain("SELECT 1"), List.of())),
                List.of("t"),
                false,
                ""));

        for (String text : List.of(plan.toString(), plan.flywayFiles("2", false).get("V2__widen_t.sql"))) {
            assertThat(text).contains(word);
            assertThat(text.split("\\R"))
                    .filteredOn(line -> !line.startsWith("-- "))
                    .containsExactly("SELECT 1;");
        }
    }
}
