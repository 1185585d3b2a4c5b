package dev.idgen.migrate.commands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.migrate.testing.MigrationFixture;
import dev.idgen.testing.Server;
import org.junit.jupiter.api.Test;

class MaterializedViewTest extends MigrationFixture {
    @Test
    void isRefreshedAsItsOwnerUnderTheRestoredPolicies() {
        openDatabase(
                Server.POSTGRESQL,
                "CREATE TABLE t (id serial PRIMARY KEY, n int)",
                "INSERT INTO t (n) VALUES (1), (2), (3)",
                "ALTER TABLE t OWNER TO pg_monitor, ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY",
                "CREATE POLICY two ON t USING (id < 3)",
                "CREATE MATERIALIZED VIEW seen AS SELECT id FROM t WITH NO DATA",
                "CREATE MATERIALIZED VIEW again AS SELECT id FROM seen WITH NO DATA",
                "ALTER MATERIALIZED VIEW seen OWNER TO pg_monitor",
                "REFRESH MATERIALIZED VIEW seen",
                "REFRESH MATERIALIZED VIEW again");
        assertThat(db.queryStrings("SELECT id FROM again ORDER BY id")).containsExactly("1", "2");

        buildMigration().widen();

        assertThat(db.queryStrings("SELECT id FROM seen ORDER BY id")).containsExactly("1", "2");
        assertThat(db.queryStrings("SELECT id FROM again ORDER BY id")).containsExactly("1", "2");
    }
}
