package dev.idgen.migrate.commands;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.migrate.Step;
import dev.idgen.migrate.testing.MigrationFixture;
import dev.idgen.testing.Server;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PublishedStateTest extends MigrationFixture {
    @ParameterizedTest
    @ValueSource(strings = {"ALL TABLES", "TABLES IN SCHEMA public"})
    void theStateTableIsPublishedOnlyOnceTheUserHasCreatedIt(String scope) {
        openDatabase(
                Server.POSTGRESQL,
                "CREATE TABLE t (id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY)",
                "CREATE PUBLICATION feed FOR " + scope);
        String before = dumpSchema();

        assertThatThrownBy(() -> buildMigration().plan(null)).hasMessageContaining("publication feed");
        String refusal = assertThatThrownBy(() -> buildMigration().guard(null))
                .hasMessageContainingAll("publication feed", "every subscriber")
                .actual()
                .getMessage();
        assertThat(dumpSchema()).isEqualTo(before);
        assertThat(getSteps()).containsExactly(Step.WIDENED);

        execute(refusal.substring(refusal.indexOf("CREATE TABLE")));
        buildMigration().widen();
        buildMigration().guard(null);
        assertThat(getSteps()).containsExactly(Step.GUARDED);
    }
}
