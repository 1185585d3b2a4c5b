package dev.idgen.migrate.references;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.migrate.GuardMode;
import dev.idgen.migrate.Migration;
import dev.idgen.migrate.Report;
import dev.idgen.migrate.testing.MigrationFixture;
import dev.idgen.testing.Server;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class LikelyReferencesTest extends MigrationFixture {
    private static List<String> formatPairs(List<Report.Reference> references) {
        return references.stream()
                .map(reference -> (reference.column() + ">" + reference.key()).toLowerCase(Locale.ROOT))
                .toList();
    }

    private List<String> findReferences(String... tables) {
        return formatPairs(buildMigration(tables).check().undecidedReferences());
    }

    private void insertRows(String target, int rowCount, IntFunction<Object> formatRow) {
        execute(IntStream.rangeClosed(1, rowCount)
                .mapToObj(i -> "(" + formatRow.apply(i) + ")")
                .collect(Collectors.joining(", ", "INSERT INTO " + target + " VALUES ", "")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            shop_article | id_article | shop_line      | article_id         | true
            shop_address | id_address | shop_line      | id_address_billing | true
            page         | page_id    | edit           | ed_page            | true
            revision     | rev_id     | tags           | tag_rev_id         | true
            categories   | id         | products       | categoryid         | true
            statuses     | id         | tickets        | status_fk          | true
            people       | id         | tickets        | person_id2         | true
            users        | id         | tickets        | created_by         | true
            users        | id         | messages       | user_from          | true
            users        | id         | user_merges    | new_id             | true
            users        | id         | users_history  | id                 | true
            ticket_type  | id         | ticket         | type               | true
            customers    | cust_no    | invoices       | cust_no            | true
            patient      | id         | visit          | patient_no         | true
            patient      | id         | visit          | v_patient_key      | true
            wp_users     | id         | wp_posts       | post_author        | true
            item_master  | code       | order_lines    | item_id            | true
            page_tag_def | id         | revisions      | tag_id             | true
            users        | id         | user_profile   | id                 | true
            orders       | id         | menus          | sort_order         | false
            pages        | id         | books          | pages              | false
            users        | id         | teams          | user_count         | false
            users        | id         | teams          | paid               | false
            """)
    void namesAreEvidence(String table, String key, String otherTable, String column, boolean expected) {
        openDatabase(
                Server.H2,
                "CREATE TABLE " + table + " (" + key + " SERIAL_KEY)",
                "CREATE TABLE " + otherTable + " (note VARCHAR(30), " + column + " INT)");

        assertThat(findReferences())
                .isEqualTo(expected ? List.of(otherTable + "." + column + ">" + table + "." + key) : List.of());
    }

    @ParameterizedTest
    @EnumSource
    void keyIsNotReadyUntilItsAuditTableIsWide(Server server) {
        openDatabase(
                server,
                "CREATE TABLE people (id SERIAL_KEY)",
                "CREATE TABLE product (id SERIAL_KEY, maker INT, FOREIGN KEY (maker) REFERENCES people (id))",
                "CREATE TABLE product_aud (id INT, rev INT, revtype SMALLINT, maker INT, PRIMARY KEY (rev, id))");
        buildMigration().widen();
        buildMigration().guard(GuardMode.CEILING);

        assertThat(buildMigration().check().keys()).noneMatch(Report.KeyStatus::ready);
        assertThat(findReferences()).containsExactly("product_aud.id>product.id", "product_aud.maker>people.id");

        newBuilder().acceptReferences().build().widen();
        assertThat(buildMigration().check().ready()).isTrue();
        execute("INSERT INTO product_aud VALUES (%1$s, 1, 0, %1$s)".formatted(SNOWFLAKE_ID));
    }

    @Test
    void checkOfOneTableWarnsOfIdColumnsThatMatchNoTable() {
        openDatabase(
                Server.H2, "CREATE TABLE page (id SERIAL_KEY)", "CREATE TABLE changes (current_id INT, latest INT)");

        assertThat(buildMigration("page").check().keys().getFirst().warnings())
                .singleElement()
                .asString()
                .containsIgnoringCase("changes.current_id, changes.latest");
    }

    @Test
    void archiveRefersToTheTableThatItsRowsCameFrom() {
        openDatabase(
                Server.POSTGRESQL,
                "CREATE TABLE comment (id SERIAL_KEY, parent_id BIGINT)",
                "CREATE TABLE trash (id SERIAL_KEY, comment_id BIGINT, parent_id INT)",
                "CREATE SCHEMA audit",
                "CREATE TABLE audit.comment (id INT)");

        assertThat(findReferences("comment"))
                .containsExactlyInAnyOrder("trash.parent_id>comment.id", "audit.comment.id>comment.id");
    }

    @ParameterizedTest
    @EnumSource
    void polymorphicPairRefersToTheTablesThatItsRowsName(Server server) {
        openDatabase(
                server,
                "CREATE TABLE articles (id SERIAL_KEY)",
                "CREATE TABLE videos (id SERIAL_KEY)",
                "CREATE TABLE bookmark (item_type VARCHAR(30), item_id INT)");
        assertThat(buildMigration().check().keys())
                .hasSize(2)
                .allMatch(key -> key.likelyReferences().size() == 1);

        execute("INSERT INTO bookmark VALUES ('Blog::Article', 1)");
        assertThat(findReferences()).containsExactly("bookmark.item_id>articles.id");

        execute("INSERT INTO bookmark VALUES ('Clip', 1)");
        assertThat(findReferences("videos")).containsExactly("bookmark.item_id>null");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            POSTGRESQL | INT[]         | VARCHAR(11) COLLATE "C"
            H2         | INTEGER ARRAY | VARCHAR(11)
            """)
    void acceptedArrayAndTextColumnsKeepTheirKind(Server server, String arrayType, String textType) {
        openDatabase(
                server,
                "CREATE TABLE article (id SERIAL_KEY)",
                "CREATE TABLE issue (article_ids %s, article_id %s, main_article_id VARCHAR(19))"
                        .formatted(arrayType, textType),
                "INSERT INTO issue VALUES (ARRAY[1, 2], '007', '1')");
        assertThat(findReferences()).containsExactly("issue.article_ids>article.id", "issue.article_id>article.id");

        newBuilder().acceptReferences().build().widen();

        execute("INSERT INTO issue VALUES (ARRAY[%1$s], '%2$s', '1')".formatted(SNOWFLAKE_ID, Long.MAX_VALUE));
        assertThat(queryLong("SELECT COUNT(*) FROM issue WHERE article_id = '007' AND article_ids[2] = 2"))
                .isOne();
        assertThat(buildMigration().check().ready()).isTrue();
        if (server == Server.POSTGRESQL) {
            assertThat(dumpSchema()).contains("character varying(19) COLLATE pg_catalog.\"C\"");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void acceptedTextColumnBecomesBigintUnlessAValueWouldChange(Server server) {
        openDatabase(
                server,
                "CREATE TABLE customer (id SERIAL_KEY)",
                "CREATE TABLE visit (customer_id VARCHAR(32) CHARACTER SET latin1 NOT NULL COMMENT 'who', KEY (customer_id))",
                "INSERT INTO visit VALUES ('1'), ('007')");
        Migration migration = newBuilder().acceptReferences().build();
        assertThatThrownBy(migration::widen).hasMessageContaining("visit.customer_id has values");
        assertThat(db.queryStrings("SELECT customer_id FROM visit")).containsExactlyInAnyOrder("1", "007");
        assertThat(migration.check().ready()).isFalse();

        execute("DELETE FROM visit WHERE customer_id = '007'");
        migration.widen();

        assertThat(dumpSchema()).containsPattern("`customer_id` bigint(\\(20\\))? NOT NULL COMMENT 'who'");
        assertThat(db.queryStrings("SELECT customer_id FROM visit")).containsExactly("1");
    }

    @ParameterizedTest
    @EnumSource
    void joinInAViewIsEvidence(Server server) {
        openDatabase(
                server,
                "CREATE TABLE customer (id SERIAL_KEY)",
                "CREATE TABLE sale (who INT, whom INT, tax INT)",
                "CREATE VIEW buyers AS SELECT s.tax FROM sale s JOIN customer c ON s.who = c.id AND s.tax = c.id + 1",
                "CREATE VIEW gifts AS SELECT tax FROM sale WHERE whom IN (SELECT id FROM customer)");

        Report report = buildMigration().check();

        assertThat(formatPairs(report.undecidedReferences()))
                .containsExactly("sale.who>customer.id", "sale.whom>customer.id");
        assertThat(report.undecidedReferences().getFirst().evidence().getFirst())
                .containsIgnoringCase("view buyers");
    }

    @Test
    void joinsInRoutinesAndStatementStatisticsAreEvidence() {
        openDatabase(
                Server.MYSQL,
                "CREATE TABLE customer (id SERIAL_KEY)",
                "CREATE TABLE sale (who INT, whom INT)",
                "CREATE PROCEDURE tidy() DELETE s FROM sale AS s, customer WHERE customer.id = s.who",
                "SELECT 1 FROM customer c1_0 JOIN sale s1_0 ON c1_0.id=s1_0.whom");
        // The server records no new statement once its table of digests is full.
        boolean hasStatistics = queryLong("SELECT COUNT(*) FROM performance_schema.events_statements_summary_by_digest"
                        + " WHERE schema_name = DATABASE() AND digest_text LIKE '%s1_0%whom%'")
                > 0;

        assertThat(findReferences())
                .isEqualTo(
                        List.of("sale.who>customer.id", "sale.whom>customer.id").subList(0, hasStatistics ? 2 : 1));
    }

    @ParameterizedTest
    @EnumSource
    void dataRefutesNamesAndRevealsUnnamedReferences(Server server) {
        openDatabase(
                server,
                "CREATE TABLE page (id SERIAL_KEY)",
                "CREATE TABLE hit (page INT, remote_page_id INT, deleted_page_id INT, page_id VARCHAR(9), what INT, mood INT)");
        insertRows("page (id)", 50, i -> 1000 + i * 3);
        insertRows("hit", 20, i -> "%s, %s, %s, 'p%s', %s, %s".formatted(i, 90_000 + i, i, i, 1000 + i * 6, i));

        Report report = buildMigration().check();

        assertThat(formatPairs(report.undecidedReferences()))
                .containsExactly("hit.deleted_page_id>page.id", "hit.what>page.id");
        assertThat(formatPairs(report.refutedReferences()))
                .contains("hit.page>page.id", "hit.remote_page_id>page.id", "hit.page_id>page.id");
    }

    @Test
    void idOfAnUnknownTableMattersOnlyIfAllKeysAreSelected() {
        openDatabase(Server.H2, "CREATE TABLE page (id SERIAL_KEY)", "CREATE TABLE change_log (current_id INT)");
        buildMigration().widen();

        assertThat(buildMigration("page").check().ready()).isTrue();
        assertThat(buildMigration().check().ready()).isFalse();
        assertThat(findReferences()).containsExactly("change_log.current_id>null");
    }
}
