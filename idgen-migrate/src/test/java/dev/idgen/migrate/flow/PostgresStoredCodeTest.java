package dev.idgen.migrate.flow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import dev.idgen.migrate.Report;
import dev.idgen.migrate.testing.Corrections;
import dev.idgen.migrate.testing.MigrationFixture;
import dev.idgen.testing.Server;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The server judges each case: a probe statement runs with a small id and with a Snowflake id in place of #. */
class PostgresStoredCodeTest extends MigrationFixture {
    private static final String INT_FUNCTION =
            "CREATE FUNCTION bump(n int) RETURNS boolean IMMUTABLE LANGUAGE sql AS 'SELECT n > 0';";

    private static String createTrigger(String declarations, String body) {
        return "CREATE FUNCTION on_item() RETURNS trigger LANGUAGE plpgsql AS $$ DECLARE %s BEGIN %s; RETURN NULL; END $$;"
                        .formatted(declarations, body)
                + " CREATE TRIGGER subject AFTER INSERT ON item FOR EACH ROW EXECUTE FUNCTION on_item();";
    }

    private static String createFunction(String signature, String declarations, String body) {
        return "CREATE FUNCTION subject%s LANGUAGE plpgsql AS $$ DECLARE %s BEGIN %s; END $$;"
                .formatted(signature, declarations, body);
    }

    private void openSchema(String code) {
        openDatabase(
                Server.POSTGRESQL,
                "CREATE TABLE account (id serial PRIMARY KEY, name text)",
                "CREATE TABLE item (holder int REFERENCES account, quantity int DEFAULT 1)",
                code);
    }

    private void runProbe(String probe, long id) {
        db.execute(("BEGIN; INSERT INTO account VALUES (#, 'a'); INSERT INTO item VALUES (#); " + probe + "; ROLLBACK")
                .replace("#", String.valueOf(id)));
    }

    static Stream<Arguments> codeThatBreaksForEveryId() {
        String call = "SELECT * FROM subject()";
        return Stream.of(
                argumentSet(
                        "trigger calls int function", INT_FUNCTION + createTrigger("", "PERFORM bump(NEW.holder)"), ""),
                argumentSet(
                        "nested calls",
                        INT_FUNCTION
                                + "CREATE FUNCTION outer_call(a int, b text DEFAULT 'x,(') RETURNS boolean LANGUAGE sql AS 'SELECT bump(a + 1)';"
                                + createTrigger("", "IF outer_call(a => coalesce(NEW.holder, 0)) THEN NULL; END IF"),
                        ""),
                argumentSet(
                        "array argument",
                        "CREATE FUNCTION touch(int[]) RETURNS int LANGUAGE sql AS 'SELECT 1';"
                                + createTrigger(
                                        "",
                                        "PERFORM touch((SELECT array_agg(DISTINCT a.id ORDER BY a.id) FROM account a))"),
                        ""),
                argumentSet(
                        "recursive query that starts with a literal",
                        createTrigger(
                                "",
                                "PERFORM (WITH RECURSIVE t AS (SELECT 0 n, 0 AS depth UNION ALL SELECT id, depth + 1"
                                        + " FROM account, t WHERE depth < 2) SELECT max(n) FROM t)"),
                        ""),
                argumentSet(
                        "recursive query that starts with a parameter",
                        "CREATE FUNCTION subject(root int) RETURNS bigint LANGUAGE sql AS 'WITH RECURSIVE t(n) AS"
                                + " (VALUES (root) UNION SELECT id FROM account, t) SELECT count(*) FROM t'",
                        "SELECT subject(1)"),
                argumentSet("advisory lock", createTrigger("", "PERFORM pg_advisory_xact_lock(7, NEW.holder)"), ""),
                argumentSet(
                        "record and anchored variable",
                        INT_FUNCTION
                                + createTrigger(
                                        "r record; v account.id%TYPE;",
                                        "FOR r IN SELECT id AS x FROM account LOOP v := r.x; PERFORM bump(v); END LOOP"),
                        ""),
                argumentSet(
                        "dynamic SQL",
                        INT_FUNCTION
                                + createTrigger(
                                        "",
                                        "EXECUTE format('SELECT bump($1) FROM %I', TG_TABLE_NAME) USING NEW.holder"),
                        ""),
                argumentSet(
                        "transition table",
                        INT_FUNCTION
                                + createTrigger("", "PERFORM bump(holder) FROM added")
                                        .replace("FOR EACH ROW", "REFERENCING NEW TABLE AS added FOR EACH STATEMENT"),
                        ""),
                argumentSet("array containment", createTrigger("", "PERFORM '{1,2}'::int[] @> ARRAY[NEW.holder]"), ""),
                argumentSet(
                        "RETURNS TABLE",
                        createFunction(
                                "() RETURNS TABLE (id int, name text)",
                                "",
                                "RETURN QUERY SELECT a.id, a.name FROM account a"),
                        call),
                argumentSet(
                        "RETURNS SETOF int through a view",
                        "CREATE VIEW holders AS WITH i AS (SELECT * FROM item) SELECT holder AS h FROM i;"
                                + createFunction("() RETURNS SETOF int", "", "RETURN QUERY SELECT h FROM holders"),
                        call),
                argumentSet(
                        "RETURNS SETOF table with a cast",
                        createFunction(
                                "() RETURNS SETOF item", "", "RETURN QUERY EXECUTE 'SELECT id::int, 1 FROM account'"),
                        call),
                argumentSet(
                        "view", INT_FUNCTION + "CREATE VIEW subject AS SELECT bump(id) FROM account", "TABLE subject"),
                argumentSet("check", INT_FUNCTION + "ALTER TABLE item ADD CONSTRAINT subject CHECK (bump(holder))", ""),
                argumentSet("index", INT_FUNCTION + "CREATE INDEX subject ON item (bump(holder))", ""),
                argumentSet("policy", INT_FUNCTION + "CREATE POLICY subject ON item USING (bump(holder))", ""),
                argumentSet(
                        "rule",
                        INT_FUNCTION + "CREATE RULE subject AS ON INSERT TO item DO ALSO SELECT bump(NEW.holder)",
                        ""),
                argumentSet(
                        "trigger condition",
                        INT_FUNCTION
                                + createTrigger("", "NULL").replace("ROW EXEC", "ROW WHEN (bump(NEW.holder)) EXEC"),
                        ""),
                argumentSet(
                        "BEGIN ATOMIC",
                        INT_FUNCTION
                                + "CREATE FUNCTION subject() RETURNS boolean BEGIN ATOMIC SELECT bump(id) FROM account; END",
                        call));
    }

    @ParameterizedTest
    @MethodSource
    void codeThatBreaksForEveryId(String code, String probe) {
        openSchema(code);
        runProbe(probe, 1);

        assertThatThrownBy(() -> buildMigration().widen()).hasMessageContainingAll("Nothing was changed", "subject");

        Corrections.applyAll(db, buildMigration());
        runProbe(probe, 1);
        buildMigration().widen();
        runProbe(probe, SNOWFLAKE_ID);
        assertThat(buildMigration().check().keys().getFirst().problems()).isEmpty();
    }

    static Stream<Arguments> codeThatFailsOnlyForALargeId() {
        String asReader =
                "ALTER TABLE item ENABLE ROW LEVEL SECURITY; SET LOCAL ROLE pg_read_all_data; SET LOCAL app.holder = '#'; TABLE item";
        return Stream.of(
                argumentSet("variable", createTrigger("v int;", "SELECT NEW.holder INTO STRICT v"), ""),
                argumentSet(
                        "computed field name",
                        createTrigger(
                                "v int;", "EXECUTE format('SELECT ($1).%I', 'hol' || lower('DER')) INTO v USING NEW"),
                        ""),
                argumentSet("JSON field", createTrigger("v bigint;", "v := (to_jsonb(NEW) ->> 'holder')::integer"), ""),
                argumentSet("short text", createTrigger("v varchar(12);", "v := 'A-' || NEW.holder"), ""),
                argumentSet(
                        "cursor",
                        createFunction(
                                "() RETURNS void",
                                "c CURSOR FOR SELECT name, id FROM account; n text; v int;",
                                "OPEN c; FETCH c INTO n, v"),
                        "SELECT subject()"),
                argumentSet(
                        "temporary table",
                        createFunction(
                                "() RETURNS void",
                                "",
                                "CREATE TEMP TABLE t (x int); INSERT INTO t SELECT id FROM account"),
                        "SELECT subject()"),
                argumentSet(
                        "compared parameter",
                        createFunction("(x int) RETURNS void", "", "DELETE FROM item WHERE holder IN (0, x)"),
                        "SELECT subject(#)"),
                argumentSet(
                        "inserted parameter",
                        createFunction("(x int) RETURNS void", "", "INSERT INTO item (quantity, holder) VALUES (1, x)"),
                        "SELECT subject(#)"),
                argumentSet(
                        "caller of a wide function",
                        "CREATE FUNCTION find(k bigint) RETURNS text LANGUAGE sql AS 'SELECT name FROM account WHERE id = k';"
                                + createFunction("(x int) RETURNS text", "", "RETURN find(x)"),
                        "SELECT subject(#)"),
                argumentSet(
                        "result of a SQL function that a view uses",
                        "CREATE FUNCTION subject() RETURNS int LANGUAGE sql AS 'SELECT max(id) FROM account';"
                                + " CREATE VIEW newest AS SELECT subject()",
                        "TABLE newest"),
                argumentSet(
                        "join with USING",
                        createFunction(
                                "(x int) RETURNS void",
                                "",
                                "PERFORM FROM account JOIN unnest(ARRAY[x]) u(id) USING (id)"),
                        "SELECT subject(#)"),
                argumentSet(
                        "column definition list",
                        createFunction(
                                "(j jsonb) RETURNS void",
                                "",
                                "INSERT INTO item SELECT k FROM jsonb_to_record(j) AS x(k int)"),
                        "SELECT subject(jsonb_build_object('k', #))"),
                argumentSet(
                        "OUT parameter", createFunction("(OUT x int)", "", "x := id FROM account"), "SELECT subject()"),
                argumentSet(
                        "cast in a view",
                        "CREATE VIEW subject AS SELECT CAST(id::text AS int) AS n FROM account; CREATE VIEW top AS TABLE subject",
                        "TABLE top"),
                argumentSet(
                        "cast in a policy",
                        "CREATE POLICY subject ON item USING (holder = current_setting('app.holder')::integer)",
                        asReader),
                argumentSet(
                        "function in a policy",
                        "CREATE FUNCTION subject() RETURNS int LANGUAGE sql AS $$ SELECT current_setting('app.holder')::int $$;"
                                + " CREATE POLICY own ON item USING (holder = subject())",
                        asReader));
    }

    @ParameterizedTest
    @MethodSource
    void codeThatFailsOnlyForALargeId(String code, String probe) {
        assertNotReadyAfterWiden(code, probe);

        Corrections.applyAll(db, buildMigration());

        runProbe(probe, SNOWFLAKE_ID);
        assertThat(buildMigration().check().keys().getFirst().problems()).isEmpty();
    }

    static Stream<Arguments> codeThatOnlyTheUserCanCorrect() {
        return Stream.of(
                argumentSet(
                        "upper bound",
                        "ALTER TABLE item ADD CONSTRAINT subject CHECK (holder IS NULL OR holder BETWEEN 1 AND 999999)",
                        ""),
                argumentSet(
                        "multiplication", "CREATE VIEW subject AS SELECT id * 1000 + 1 FROM account", "TABLE subject"),
                argumentSet(
                        "narrow column",
                        "CREATE TABLE log (n int);" + createTrigger("", "INSERT INTO log SELECT NEW.holder"),
                        ""),
                argumentSet(
                        "integer loop", createTrigger("", "FOR i IN NEW.holder..NEW.holder LOOP NULL; END LOOP"), ""));
    }

    @ParameterizedTest
    @MethodSource
    void codeThatOnlyTheUserCanCorrect(String code, String probe) {
        assertNotReadyAfterWiden(code, probe);

        assertThat(newBuilder()
                        .ignoreCode(" SUBJECT ")
                        .build()
                        .check()
                        .keys()
                        .getFirst()
                        .problems())
                .isEmpty();
    }

    private void assertNotReadyAfterWiden(String code, String probe) {
        openSchema(code);
        buildMigration().widen();
        runProbe(probe, 1);
        assertThatThrownBy(() -> runProbe(probe, SNOWFLAKE_ID)).isInstanceOf(IllegalStateException.class);

        Report report = buildMigration().check();

        assertThat(report.ready()).isFalse();
        assertThat(report.keys().getFirst().routines())
                .extracting(Report.Hazard::routine)
                .anyMatch(name -> name.endsWith(" subject"));
    }

    static Stream<Arguments> codeThatIsSafe() {
        return Stream.of(
                argumentSet(
                        "other columns",
                        INT_FUNCTION
                                + createTrigger(
                                        "n int;",
                                        "SELECT count(*) INTO n FROM item WHERE holder = NEW.holder LIMIT n; PERFORM bump(NEW.quantity)"),
                        ""),
                argumentSet(
                        "comments and strings",
                        INT_FUNCTION
                                + createTrigger(
                                        "",
                                        "/* PERFORM bump(NEW.holder); /* nested */ */ RAISE DEBUG 'bump(NEW.holder)' -- bump(NEW.holder)\n"),
                        ""),
                argumentSet(
                        "wide overload",
                        INT_FUNCTION
                                + INT_FUNCTION.replace("int)", "bigint)")
                                + createTrigger(
                                        "",
                                        "PERFORM bump(NEW.holder), pg_advisory_xact_lock(NEW.holder), to_hex(NEW.holder)"),
                        ""),
                argumentSet(
                        "remainder",
                        INT_FUNCTION
                                + createTrigger("v int := NEW.holder % 16;", "PERFORM bump((NEW.holder % 16)::int)"),
                        ""),
                argumentSet(
                        "row type",
                        createFunction(
                                "() RETURNS SETOF account",
                                "r account%ROWTYPE;",
                                "SELECT * INTO r FROM account; RETURN QUERY SELECT * FROM account"),
                        "SELECT subject()"),
                argumentSet(
                        "lower bound",
                        "ALTER TABLE item ADD CHECK (holder > 0 AND quantity < 10), ADD CHECK (holder < 5 OR quantity > 0)",
                        ""),
                argumentSet(
                        "view passes its table's row",
                        "CREATE FUNCTION masked(a account) RETURNS text LANGUAGE sql AS 'SELECT left(a.name, 1)';"
                                + " CREATE VIEW masks AS SELECT id, masked(account) FROM account",
                        "TABLE masks"),
                argumentSet(
                        "function of a view's row",
                        "CREATE VIEW names AS TABLE account; CREATE FUNCTION masked(n names) RETURNS text LANGUAGE sql AS 'SELECT n.name';"
                                + " CREATE VIEW masks AS SELECT masked(names) FROM names",
                        "TABLE masks"),
                argumentSet(
                        "BEGIN ATOMIC",
                        "CREATE FUNCTION find(k bigint) RETURNS text BEGIN ATOMIC SELECT name FROM account WHERE id = k; END",
                        "SELECT find(#)"));
    }

    @ParameterizedTest
    @MethodSource
    void codeThatIsSafe(String code, String probe) {
        openSchema(code);

        buildMigration().widen();

        runProbe(probe, SNOWFLAKE_ID);
        assertThat(buildMigration().check().keys().getFirst().problems()).isEmpty();
    }

    @Test
    void correctionKeepsTheOwnerGrantsAndCommentOfAFunction() {
        openSchema(INT_FUNCTION + createTrigger("", "PERFORM bump(NEW.holder)")
                + "ALTER FUNCTION bump OWNER TO pg_monitor; REVOKE ALL ON FUNCTION bump FROM PUBLIC;"
                + " GRANT EXECUTE ON FUNCTION bump TO pg_read_all_data; COMMENT ON FUNCTION bump IS 'it''s counted'");
        String before = dumpSchema();

        Corrections.applyAll(db, buildMigration());

        assertThat(dumpSchema())
                .isEqualTo(before.replace("(n integer)", "(n bigint)"))
                .isNotEqualTo(before);
    }

    @Test
    void upperBoundOfADomainIsReportedForItsColumn() {
        openSchema(
                "CREATE DOMAIN small AS bigint CHECK (VALUE < 100); CREATE TABLE note (holder small REFERENCES account)");

        assertThat(buildMigration().check().keys().getFirst().routines())
                .containsExactly(new Report.Hazard("column note.holder", "limits it to small values"));
    }

    @Test
    void everyWayListsAllRefusalsAtOnce() {
        openSchema(INT_FUNCTION + createTrigger("", "PERFORM bump(NEW.holder)")
                + "CREATE TABLE other (id serial PRIMARY KEY, twice bigint GENERATED ALWAYS AS (id + id) STORED);"
                + " CREATE VIEW due AS SELECT date_trunc('day', now())::date + id FROM other;"
                + " INSERT INTO account VALUES (1); INSERT INTO item VALUES (1), (1)");
        assertThatThrownBy(() -> execute("CREATE UNIQUE INDEX CONCURRENTLY one_item ON item (holder)"))
                .hasMessageContaining("one_item");
        String before = dumpSchema();

        Stream.<Runnable>of(
                        newBuilder().blocking().build()::widen,
                        newBuilder().online().build()::widen,
                        () -> buildMigration().plan(null))
                .forEach(command -> assertThatThrownBy(command::run)
                        .hasMessageContainingAll(
                                "trigger subject would fail for every id: it passes item.holder to bump",
                                "DROP INDEX CONCURRENTLY one_item;",
                                "The view due failed with BIGINT",
                                "CREATE OR REPLACE FUNCTION public.bump(n bigint)"));
        // An online run copies the table, so it can keep the generated column.
        assertThatThrownBy(newBuilder().blocking().build()::widen).hasMessageContaining("column twice of table other");
        assertThat(dumpSchema()).isEqualTo(before);
    }
}
