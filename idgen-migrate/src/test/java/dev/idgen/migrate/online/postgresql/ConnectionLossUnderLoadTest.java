package dev.idgen.migrate.online.postgresql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.migrate.Step;
import dev.idgen.migrate.internal.execution.RetryPolicy;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.testing.FailingDataSource;
import dev.idgen.migrate.testing.OnlineMigrationFixture;
import dev.idgen.testing.Server;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Kills an online run before its statements while writers work, resumes or aborts it, and checks every write. */
class ConnectionLossUnderLoadTest extends OnlineMigrationFixture {
    /** Set the property to 1 to fail before every statement, which takes several minutes. */
    private static final int STRIDE = Integer.getInteger("idgen.failureStride", 23);

    private static final int WRITER_COUNT = 2;
    private static final String ROWS_QUERY = """
            SELECT concat_ws(' ', 'team', id, captain_id, parent_id, n) FROM team
            UNION ALL SELECT concat_ws(' ', 'player', id, team_id) FROM player
            UNION ALL SELECT concat_ws(' ', 'score', id, region, team_id) FROM score
            UNION ALL SELECT concat_ws(' ', 'visit', team_id) FROM visit""";

    @Test
    void noWriteFailsOrIsLostWithCascadesCyclesAndMovingRows() {
        for (int failureIndex = 1; ; failureIndex += STRIDE) {
            openDatabase(Server.POSTGRESQL, """
                    CREATE TABLE team (id serial PRIMARY KEY, captain_id int, parent_id int REFERENCES team ON DELETE SET NULL, n int);
                    CREATE TABLE player (id serial PRIMARY KEY, team_id int REFERENCES team ON DELETE CASCADE);
                    ALTER TABLE team ADD FOREIGN KEY (captain_id) REFERENCES player DEFERRABLE INITIALLY DEFERRED;
                    CREATE TABLE score (id serial, region int, team_id int REFERENCES team ON DELETE CASCADE, PRIMARY KEY (id, region)) PARTITION BY LIST (region);
                    CREATE TABLE score_0 PARTITION OF score FOR VALUES IN (0);
                    CREATE TABLE score_1 PARTITION OF score FOR VALUES IN (1);
                    CREATE TABLE visit (team_id int REFERENCES team ON DELETE CASCADE)""");
            String schema = dumpNormalizedSchema();
            AtomicBoolean stopped = new AtomicBoolean();
            List<CompletableFuture<List<String>>> writers = IntStream.range(0, WRITER_COUNT)
                    .mapToObj(index ->
                            CompletableFuture.supplyAsync(() -> writeUntil(stopped, index), Thread.ofPlatform()::start))
                    .toList();
            boolean failed;
            try {
                failed = FailingDataSource.failBeforeChange(newDataSource(), failureIndex)
                        .runUntilFailure(
                                source -> newOnlineBuilder(source).build().widen());
                if (failureIndex % 2 == 0 && getSteps("team").contains(Step.NARROW)) {
                    buildOnlineMigration().abort();
                } else {
                    buildOnlineMigration().widen();
                    assertThat(getSteps()).doesNotContain(Step.NARROW);
                }
            } finally {
                stopped.set(true);
            }

            List<String> expected = writers.stream()
                    .flatMap(writer -> writer.join().stream())
                    .sorted()
                    .toList();
            assertThat(db.queryStrings(ROWS_QUERY).stream().sorted().toList())
                    .as("failure before change %s", failureIndex)
                    .isNotEmpty()
                    .isEqualTo(expected);
            assertThat(dumpNormalizedSchema())
                    .as("failure before change %s", failureIndex)
                    .isEqualTo(schema);
            if (!failed) {
                return;
            }
        }
    }

    private static final class Team {
        long parentId;
        int value;
        int region;
    }

    /** Returns the rows that this writer expects. A team, its captain and its score have the same id. */
    private List<String> writeUntil(AtomicBoolean stopped, int writerIndex) {
        Random random = new Random(writerIndex);
        Map<Long, Team> teams = new TreeMap<>();
        try (Session session = new Session(db.dataSource()::getConnection)) {
            for (long nextId = writerIndex + 1L; !stopped.get() || teams.isEmpty(); nextId += WRITER_COUNT) {
                long id = teams.isEmpty() ? 0 : List.copyOf(teams.keySet()).get(random.nextInt(teams.size()));
                String statement = switch (id == 0 ? 0 : random.nextInt(5)) {
                    case 0, 1 -> {
                        teams.computeIfAbsent(nextId, _ -> new Team()).parentId = id;
                        yield """
                                INSERT INTO team VALUES (%1$s, %1$s, NULLIF(%2$s, 0), 0); INSERT INTO player VALUES (%1$s, %1$s);
                                INSERT INTO score VALUES (%1$s, 0, %1$s); INSERT INTO visit VALUES (%1$s), (%1$s)""".formatted(nextId, id);
                    }
                    case 2 -> "UPDATE team SET n = " + ++teams.get(id).value + " WHERE id = " + id;
                    case 3 -> "UPDATE score SET region = " + ++teams.get(id).region % 2 + " WHERE id = " + id;
                    default -> {
                        teams.remove(id);
                        yield "DELETE FROM team WHERE id = " + id;
                    }
                };
                session.runInTransaction(() -> session.execute(
                        (writerIndex == 0 ? "" : "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; ") + statement));
                RetryPolicy.sleep(Duration.ofMillis(10));
            }
        }
        List<String> rows = new ArrayList<>();
        teams.forEach((id, team) -> rows.addAll(List.of(
                "team " + id + " " + id + (teams.containsKey(team.parentId) ? " " + team.parentId : "") + " "
                        + team.value,
                "player " + id + " " + id,
                "score " + id + " " + team.region % 2 + " " + id,
                "visit " + id,
                "visit " + id)));
        return rows;
    }
}
