package dev.idgen.migrate.online;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.migrate.GuardMode;
import dev.idgen.migrate.internal.jdbc.UncheckedSqlException;
import dev.idgen.migrate.testing.OnlineMigrationFixture;
import dev.idgen.testing.Server;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ShadowDefinitionTest extends OnlineMigrationFixture {
    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void defaultsAndEnumValuesThatShowCreateTableCorruptsArePreserved(Server server) {
        openDatabase(
                server,
                "CREATE TABLE t (id SERIAL_KEY, c VARCHAR(5), a VARCHAR(5) DEFAULT '👍', b VARBINARY(4) DEFAULT x'ff00fe', f FLOAT DEFAULT 0.1,"
                        + " e ENUM('x', '👍') DEFAULT '👍', g VARCHAR(9) AS (CONCAT(a, '👍')), CHECK (HEX(a) <> HEX('👎')))",
                "CREATE TRIGGER cheers BEFORE INSERT ON t FOR EACH ROW SET NEW.c = '👍'",
                "INSERT INTO t () VALUES ()");

        buildOnlineMigration().widen();
        execute("INSERT INTO t () VALUES ()", "INSERT INTO t (e) VALUES ('👍')");

        assertThat(db.queryStrings("SELECT CONCAT_WS(' ', HEX(c), HEX(a), HEX(b), HEX(e), HEX(g)) FROM t"))
                .hasSize(3)
                .containsOnly("F09F918D F09F918D FF00FE F09F918D F09F918DF09F918D");
        assertThat(queryLong("SELECT COUNT(DISTINCT f) FROM t")).isOne();
        assertThatThrownBy(() -> execute("INSERT INTO t (a) VALUES ('👎')")).isInstanceOf(UncheckedSqlException.class);
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void aFloatDefaultThatTheServerWouldRoundIsRefused(Server server) {
        openDatabase(
                server, "CREATE TABLE t (id SERIAL_KEY, f FLOAT DEFAULT 1234567, g FLOAT NOT NULL DEFAULT 7654321)");
        assertThatThrownBy(() -> buildMigration().widen()).hasMessageContaining("t.f from 1234567");

        execute("INSERT INTO t () VALUES ()");
        assertThatThrownBy(() -> buildOnlineMigration().widen())
                .hasMessageContainingAll("t.f from 1234567", "t.g from 7654321");

        execute("CREATE TABLE wide (id BIGINT AUTO_INCREMENT PRIMARY KEY, f FLOAT DEFAULT 1234567)");
        assertThatThrownBy(() -> buildMigration("wide").guard(GuardMode.CEILING))
                .hasMessageContaining("wide.f from 1234567");
        buildMigration("wide").guard(GuardMode.TICKET);
        assertThatThrownBy(() -> newBuilder("wide").blocking().build().finish())
                .hasMessageContaining("wide.f from 1234567");
    }

    @Test
    void mySqlChecksKeepTheirNumbersOrAreRefused() {
        openDatabase(
                Server.MYSQL,
                "CREATE TABLE t (id SERIAL_KEY, a VARCHAR(5), CHECK (a <> 'a'), CHECK (a <> 'b'), CHECK (a <> 'c'),"
                        + " CHECK (a <> 'd') NOT ENFORCED, CHECK (a <> '?'))",
                "ALTER TABLE t DROP CHECK t_chk_2");
        assertThatThrownBy(() -> buildOnlineMigration().widen()).hasMessageContainingAll("check t_chk_5", "--blocking");
        execute("ALTER TABLE t DROP CHECK t_chk_5");
        String normalizedSchema = dumpNormalizedSchema();

        buildOnlineMigration().widen();

        assertThat(dumpNormalizedSchema()).isEqualTo(normalizedSchema);
    }
}
