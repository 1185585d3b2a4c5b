package dev.idgen.internal.sql;

import static java.time.temporal.ChronoUnit.MILLIS;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.IdLayout;
import dev.idgen.IdLayout.Field;
import dev.idgen.testing.Server;
import dev.idgen.testing.Threads;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SqlIdFunctionsTest extends SqlIdFixture {
    private static final ZoneOffset SESSION_ZONE = ZoneOffset.ofHours(9);

    static Stream<Arguments> listServersAndLayouts() {
        IdLayout reordered = IdLayout.DEFAULT.toBuilder()
                .tenantBits(3)
                .sequenceBits(9)
                .order(Field.WORKER, Field.SEQUENCE, Field.TENANT)
                .build();
        return Stream.of(Server.values())
                .flatMap(server -> Stream.of(IdLayout.DEFAULT, IdLayout.SONYFLAKE, IdLayout.JAVASCRIPT, reordered)
                        .map(layout -> Arguments.of(server, layout)));
    }

    private void createNumbers(int count) throws SQLException {
        execute("CREATE TABLE numbers (n INT PRIMARY KEY)");
        execute("INSERT INTO numbers VALUES (0)");
        for (int size = 1; size < count; size *= 2) {
            execute("INSERT INTO numbers SELECT n + " + size + " FROM numbers");
        }
    }

    @ParameterizedTest
    @MethodSource("listServersAndLayouts")
    void functionsAgreeWithTheJavaLayout(Server server, IdLayout layout) throws SQLException {
        openDatabase(server);
        install(layout);
        if (getProduct() == SqlProduct.MYSQL) {
            execute("SET time_zone = '" + SESSION_ZONE + "'");
        }
        Random random = new Random(1);
        long maxId = layout.lastIdAt(layout.end());

        for (int i = 0; i < 50; i++) {
            long id = i == 0 ? 0 : i == 1 ? maxId : random.nextLong(maxId);
            String sql = "SELECT idgen_worker(%1$d), idgen_timestamp(%1$d), idgen_first_id_at(idgen_timestamp(%1$d))"
                    .formatted(id);
            try (Statement statement = connection.createStatement();
                    ResultSet row = statement.executeQuery(sql)) {
                row.next();
                Instant time = getProduct() == SqlProduct.MYSQL
                        ? row.getObject(2, LocalDateTime.class).toInstant(SESSION_ZONE)
                        : row.getObject(2, OffsetDateTime.class).toInstant();
                IdLayout.Parts expected = layout.decode(id);
                assertThat(row.getInt(1)).isEqualTo(expected.worker());
                assertThat(time).isEqualTo(expected.time());
                assertThat(row.getLong(3)).isEqualTo(layout.firstIdAt(expected.time()));
            }
        }
        Instant before = Instant.now().truncatedTo(MILLIS);
        IdLayout.Parts issued = layout.decode(nextId());
        assertThat(issued.time())
                .isBetween(before.minus(layout.tick()), Instant.now().plus(layout.tick()));
        assertThat(issued.worker()).isEqualTo(layout.workers() - 1);
        assertThat(issued.tenant()).isZero();
    }

    @ParameterizedTest
    @MethodSource("listServersAndLayouts")
    void concurrentSessionsGetDistinctIncreasingIdsWithoutWaitingForCommits(Server server, IdLayout layout)
            throws Exception {
        openDatabase(server);
        install(layout);
        createNumbers(512);
        connection.setAutoCommit(false);
        long uncommittedId = nextId();

        List<List<Long>> idsBySession = Threads.runConcurrently(4, _ -> {
            try (Connection session = database.dataSource().getConnection()) {
                session.setAutoCommit(false);
                List<Long> ids = queryLongs(session, "SELECT idgen_next_id() FROM numbers");
                session.rollback();
                return ids;
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
        });

        idsBySession.forEach(ids -> assertThat(ids).isSorted());
        assertThat(idsBySession.stream().flatMap(List::stream))
                .hasSize(2048)
                .doesNotHaveDuplicates()
                .allMatch(id -> id > uncommittedId && layout.decode(id).worker() == layout.workers() - 1);
    }

    /** A floor in the future is what the counter sees after the server's clock has stepped back. */
    @ParameterizedTest
    @EnumSource
    void counterThatIsAheadOfTheClockCarriesIntoLaterTicks(Server server) throws SQLException {
        openDatabase(server);
        IdLayout layout =
                IdLayout.DEFAULT.toBuilder().sequenceBits(8).machineBits(9).build();
        install(new SqlIdInstaller(layout, "default", 7), false);
        Instant floor = Instant.now().plus(Duration.ofHours(1)).truncatedTo(MILLIS);
        execute("CREATE TABLE IF NOT EXISTS idgen_lease (namespace VARCHAR(63), worker INT, token TEXT, owner TEXT,"
                + " floor_millis BIGINT, ceiling_millis BIGINT, fixed_worker INT, layout TEXT, host TEXT, address TEXT,"
                + " acquired_millis BIGINT, heartbeat_millis BIGINT)");
        execute("INSERT INTO idgen_lease VALUES ('default', 8, 't', '', 0, " + floor.toEpochMilli()
                + ", 0, '', '', '', 0, 0)");
        install(new SqlIdInstaller(layout, "default", 8), false);
        createNumbers(1024);

        List<Long> ids = queryLongs(connection, "SELECT idgen_next_id() FROM numbers");

        assertThat(ids)
                .isSorted()
                .doesNotHaveDuplicates()
                .allMatch(id -> layout.decode(id).worker() == 8);
        assertThat(layout.decode(ids.getFirst()).time()).isAfter(floor);
        assertThat(layout.decode(ids.getLast()).time()).isBefore(floor.plusMillis(10));
    }

    @ParameterizedTest
    @EnumSource
    void lowBitsAreEvenAtOneIdPerMillisecond(Server server) throws Exception {
        openDatabase(server);
        install(IdLayout.DEFAULT);
        List<Long> ids = new ArrayList<>();
        for (int i = 0; i < 200; i++) {
            ids.add(nextId());
            Thread.sleep(1);
        }

        assertThat(ids.stream().collect(groupingBy(id -> id % 4, counting())))
                .hasSize(4)
                .allSatisfy((_, count) -> assertThat(count).isBetween(15L, 95L));
    }

    @ParameterizedTest
    @EnumSource
    void valuesOutsideTheLayoutAreErrors(Server server) throws SQLException {
        openDatabase(server);
        install(IdLayout.DEFAULT);

        assertThatThrownBy(() -> execute("SELECT idgen_timestamp(-1)")).hasMessageContaining("-1 is not an id");
        assertThatThrownBy(() -> execute("SELECT idgen_worker(-1)")).hasMessageContaining("-1 is not an id");
        assertThatThrownBy(() -> execute("SELECT idgen_first_id_at(TIMESTAMP '2024-06-01 00:00:00')"))
                .hasMessageContaining("has no ids");
        assertThat(database.queryStrings("SELECT idgen_timestamp(NULL)")).containsOnlyNulls();
    }

    @Test
    void lastvalAndCurrvalGiveTheIssuedIdToAnUnprivilegedRole() throws SQLException {
        openDatabase(Server.POSTGRESQL);
        install(IdLayout.DEFAULT);
        execute("SET ROLE pg_monitor");

        for (int i = 0; i < 200; i++) {
            long id = nextId();
            assertThat(queryLong(i % 2 == 0 ? "SELECT lastval()" : "SELECT currval('idgen_counter')"))
                    .isEqualTo(id);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void serverClockThatStepsBackRepeatsNoId(Server server) throws SQLException {
        openDatabase(server);
        install(IdLayout.DEFAULT);
        long firstId = nextId();

        execute("SET timestamp = UNIX_TIMESTAMP() - 3600");

        assertThat(nextId()).isGreaterThan(firstId);
    }
}
