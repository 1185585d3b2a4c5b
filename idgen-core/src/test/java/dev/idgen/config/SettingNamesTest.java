package dev.idgen.config;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.InvalidConfigurationException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingNamesTest {
    @ParameterizedTest
    @CsvSource({
        "idgen.worker-id, idgen.worker.id",
        "idgen.clock.max-skew, idgen.clock.max-drift",
        "idgen.hibernate.generator, idgen.hibernate.schema-check",
        "idgen.datacentre.id, Rename it to idgen.datacenter.id",
        "idgen.datacenter, Rename it to idgen.datacenter.id",
        "idgen.leases.namespace, Rename it to idgen.lease.namespace",
        "idgen.worker.pod.name, Rename it to idgen.worker.pod-name",
        "idgen.opaque.key[0], Rename it to idgen.opaque.keys",
        "idgne.datacenter.id, Rename it to idgen.datacenter.id",
        "spring.idgen.worker.id, Rename it to idgen.worker.id",
        "spring.jpa.properties.idgen.datacenter.id, Rename it to idgen.datacenter.id",
        "hibernate.idgen.lease.namespace, Rename it to idgen.lease.namespace",
        "IDGEN_DATACENTER, Rename it to IDGEN_DATACENTER_ID",
        "IDGEN_DATACENTRE, Rename it to IDGEN_DATACENTER_ID",
        "IDGEN_LEASE_NAMSPACE, Rename it to IDGEN_LEASE_NAMESPACE",
        "IDGEN_NAMESPACE, Rename it to IDGEN_LEASE_NAMESPACE",
        "IDGEN_WOKRER_ID, Rename it to IDGEN_WORKER_ID",
        "IDGEN_ENABLE, Rename it to IDGEN_ENABLED",
        "ID_GEN_WORKER_ID, Rename it to IDGEN_WORKER_ID",
        "IGDEN_WORKER_ID, Rename it to IDGEN_WORKER_ID",
        "IDGEN_DATACENTERID, Rename it to IDGEN_DATACENTER_ID"
    })
    void rejectsMisspeltNameAndSuggestsCorrectOne(String name, String suggestion) {
        assertThatThrownBy(() -> SettingNames.rejectUnknown(List.of(name)))
                .isInstanceOf(InvalidConfigurationException.class)
                .hasMessageContainingAll(name + " is not a setting", suggestion);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "idgen.worker.podName",
                "idgen.opaque.keys[1]",
                "idgen.hibernate.generator",
                "idgen.lease.third-party.url",
                "server.port",
                "IDGEN_WORKER_POD_NAME",
                "idgen_worker_id",
                "spring.jpa.properties.idgen.hibernate.schema-check",
                "uidgen.enabled",
                "IDGEN_OPAQUE_KEYS_0",
                "IDGEN_URL",
                "IDGEN_VERSION",
                "IDGEN_API_KEY",
                "IDGEN_API_URL",
                "IDGEN_WORKER_THREADS",
                "IDGEN_MIGRATE_PASSWORD",
                "IDGENERATOR_WORKER_ID",
                "ORDERS_IDGEN_WORKER_ID"
            })
    void acceptsOtherSpellingsAndUnrelatedNames(String name) {
        assertThatCode(() -> SettingNames.rejectUnknown(List.of(name), "idgen.hibernate.generator"))
                .doesNotThrowAnyException();
    }

    @ParameterizedTest
    @ValueSource(strings = {"IDGEN", "IDGEN_API", "IDGEN_LEASE", "IDGEN_WORKER", "IDGEN_WORKER_ID", "IDGEN_DATACENTER"})
    void acceptsTheVariablesOfAKubernetesService(String service) {
        List<String> variables = Stream.of(
                        "_SERVICE_HOST",
                        "_SERVICE_PORT",
                        "_SERVICE_PORT_HTTP",
                        "_PORT",
                        "_PORT_80_TCP",
                        "_PORT_80_TCP_ADDR",
                        "_PORT_53_UDP_PORT",
                        "_PORT_80_TCP_PROTO")
                .map(service::concat)
                .toList();

        assertThatCode(() -> SettingNames.rejectUnknown(variables)).doesNotThrowAnyException();
    }
}
