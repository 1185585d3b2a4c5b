package dev.idgen.spring.actuate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import com.jayway.jsonpath.DocumentContext;
import dev.idgen.SnowflakeGenerator;
import dev.idgen.spring.fixtures.WebStackTestBase;
import dev.idgen.testing.Conditions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ActuatorHttpTest extends WebStackTestBase {
    @Test
    void healthReportsWorkerLeaseClockReserveAndYearsLeft() {
        DocumentContext health = application.getJson("/actuator/health/idgen");

        assertThat(health.<String>read("status")).isEqualTo("UP");
        assertThat(health.<Map<String, Object>>read("details"))
                .contains(
                        entry("state", "active"),
                        entry("worker", 172),
                        entry("clock", "synchronized"),
                        entry("reserveLeft", 4000 * 4096));
        assertThat(health.<String>read("details.lease.namespace")).isEqualTo("default");
        assertThat(health.<Double>read("details.yearsLeft")).isBetween(1.0, 70.0);
    }

    @Test
    void endpointListsLeasesOfOtherNodesAndDecodesId() {
        SnowflakeGenerator.builder().store(store).workerId(3).build().close();

        Conditions.waitUntil(() -> application
                .getJson("/actuator/idgen")
                .read("$..leases[*].state")
                .equals(List.of("released", "held")));
        DocumentContext fleet = application.getJson("/actuator/idgen");
        assertThat(fleet.<List<Integer>>read("leases[*].worker")).containsExactly(3, 172);
        assertThat(readFields(fleet)).contains(entry("poolSize", 32), entry("freeWorkers", 31));
        assertThat(readFields(application.getJson("/actuator/idgen/53814598558203905")))
                .isEqualTo(Map.of(
                        "id", "53814598558203905",
                        "time", "2025-05-29T12:00:00.123Z",
                        "worker", 172,
                        "datacenter", 5,
                        "machine", 12,
                        "sequence", 1));
    }

    @Test
    void prometheusScrapeContainsGeneratorCounters() {
        ids.nextIds(10);

        assertThat(application.get("/actuator/prometheus").body())
                .contains("idgen_ids_issued_total{generator=\"ids\"} "
                        + ids.status().issued())
                .contains("idgen_worker{generator=\"ids\"} 172");
    }
}
