package dev.idgen.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.GeneratorStatus;
import dev.idgen.IdLayout;
import dev.idgen.InvalidConfigurationException;
import dev.idgen.SnowflakeGenerator;
import dev.idgen.internal.util.Settings;
import dev.idgen.lease.LeaseStoreProvider;
import dev.idgen.lease.MemoryStore;
import dev.idgen.testing.Server;
import dev.idgen.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class IdGenSettingsTest {
    @AutoClose
    private final TestDatabase database = Server.H2.newDatabase();

    @TempDir
    Path configMap;

    /** Reads pairs such as {@code worker.id=7}, separated by semicolons. */
    private IdGenSettings read(String pairs) {
        Map<String, String> settings = new HashMap<>();
        for (String pair : pairs.split(";")) {
            settings.put("idgen." + pair.split("=", 2)[0], pair.split("=", 2)[1]);
        }
        return IdGenSettings.read(new LeaseStoreProvider.Context() {
            @Override
            public String setting(String name) {
                return settings.get(name);
            }

            @Override
            public <T> T client(Class<T> type) {
                return type.cast(database.dataSource());
            }
        });
    }

    private GeneratorStatus startGenerator(String pairs) {
        try (SnowflakeGenerator ids = (SnowflakeGenerator) read(pairs).newGenerator()) {
            ids.acquire();
            return ids.status();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "worker.id=7, 7",
        "'worker.id= 007 ', 7",
        "worker.id=7;datacenter.id=2, 71",
        "worker.id=7;worker.offset=100, 107",
        "worker.pod-name=shop-0, 0",
        "worker.pod-name=shop-v2-12;worker.offset=10;datacenter.id=1, 54",
        "worker.id=;worker.pod-name=shop-3, 3",
        "worker.pod-name=shop-3;worker.count=8, 24",
        "worker.id=911;lease.store=NONE, 911"
    })
    void acquiresConfiguredWorker(String settings, int worker) {
        assertThat(startGenerator(settings).worker()).isEqualTo(worker);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            worker.id=seven                          | idgen.worker.id is 'seven'
            worker.id=99999999999                    | an integer from 0 to 1023
            worker.id=1024                           | has workers 0 to 1023
            worker.id=-1;worker.offset=5             | Worker -1
            worker.id=30;worker.offset=2;datacenter.id=5 | Worker 32 (IDGEN_WORKER_ID plus idgen.worker.offset 2)
            worker.offset=2                          | no fixed worker to add it to
            worker.id=1;worker.pod-name=shop-2       | Both idgen.worker.id and idgen.worker.pod-name
            worker.id=1;worker.config-map=/etc/idgen | Both idgen.worker.config-map and idgen.worker.id
            worker.config-map=/etc/idgen             | IDGEN_WORKER_PODNAME
            worker.config-map=/no/such;worker.pod-name=a | not a readable directory
            worker.pod-name=shop-7d9f8b6c5-x2v4k     | not the name of a StatefulSet's pod
            worker.pod-name=shop-7d9f8b6c5-24567     | (the ordinal of pod shop-7d9f8b6c5-24567) is out of range
            worker.pod-name=node-10-0-3-17           | not the name of a StatefulSet's pod
            worker.pod-name=$(POD_NAME)              | not the name of a StatefulSet's pod
            datacenter.id=32                         | datacenters 0 to 31
            lease.store=mongo                        | one of [jdbc, none]
            lease.store=none                         | neither a lease store nor a fixed worker
            lease.store=none;worker.id=1;lease.duration=1m | idgen.lease.duration is set, but there is no lease store
            lease.namespace=my shop                  | is not a valid namespace
            lease.acquire=later                      | at-startup or on-first-use
            lease.duration=300                       | a duration with its unit
            lease.duration=2d                        | outside PT0.1S to PT24H
            clock.max-drift=-PT1S                    | idgen.clock.max-drift is '-PT1S'
            layout.epoch=2025-01-01                  | an instant with its zone
            layout.epoch=2025-01-01T00:00:00         | an instant with its zone
            layout.epoch=1735689600                  | Unix milliseconds
            layout.sequence-bits=23                  | 23 bits to sequence
            layout.preset=instagram                  | twitter, hutool
            layout.preset=javascript;layout.machine-bits=10 | more than the 53 bits
            layout.tick=2s                           | 1 to 1000 whole milliseconds
            layout.tick=1s;lease.duration=5s         | outside PT20S
            layout.order=time,worker                 | time is always first
            layout.order=worker,worker,sequence      | once each
            worker.count=65                          | 1 to 64
            worker.count=33;datacenter.id=1          | datacenter 1 has 32 workers
            worker.count=8;worker.id=128             | the last of the 8 workers for worker id 128
            worker.count=2;layout.preset=sonyflake   | the sequence above the worker
            segment.enabled=yes                      | true or false
            segment.enabled=true;worker.id=1         | idgen.worker.id is set, but has no effect
            segment.enabled=true;lease.store=none    | no store for the counter
            segment.start-above=5                    | while idgen.segment.enabled is false
            segment.enabled=true;segment.start-above=1,000,000 | is '1,000,000'
            segment.enabled=true;segment.start-above=a.id, 12, 500 | without thousands separators
            segment.enabled=true;segment.start-above=1,0,0 | without thousands separators
            segment.enabled=true;segment.start-above=1.000.000 | without thousands separators
            segment.enabled=true;segment.start-above=1 000 | without thousands separators
            segment.enabled=true;segment.start-above=1e6 | without thousands separators
            segment.enabled=true;segment.start-above=-5 | non-negative
            segment.enabled=true;segment.start-above=9223372036854775808 | 64-bit number
            """)
    void rejectsInvalidSettings(String settings, String expectedMessage) {
        assertThatThrownBy(() -> startGenerator(settings))
                .isInstanceOf(InvalidConfigurationException.class)
                .hasMessageContaining(expectedMessage);
    }

    @ParameterizedTest
    @ValueSource(strings = {"2m", " 120 S ", "120000ms", "PT2M", "pt2m"})
    void parsesDurationInEverySyntax(String duration) {
        assertThat(startGenerator("lease.duration=" + duration).lease().duration())
                .isEqualTo(Duration.ofMinutes(2));
    }

    @ParameterizedTest
    @ValueSource(strings = {"2020-01-01T00:00:00Z", "2020-01-01T08:00+08:00", "1577836800000"})
    void readsALayout(String epoch) {
        assertThat(read("layout.datacenter-bits=0;layout.machine-bits=12;layout.sequence-bits=10;layout.epoch=" + epoch)
                        .layout())
                .isEqualTo(IdLayout.of(Instant.parse("2020-01-01T00:00:00Z"), 0, 12, 10));
    }

    @Test
    void overridesFieldsOfPreset() {
        assertThat(read("layout.preset=MyBatis_Plus").layout()).isEqualTo(IdLayout.TWITTER);
        assertThat(
                        read("layout.preset=sonyflake;layout.machine-bits=12;layout.tenant-bits=4;layout.order=Sequence, tenant, worker")
                                .layout())
                .hasToString(
                        "time=39 datacenter=0 machine=12 sequence=8 epoch=2014-09-01T00:00:00Z tenant=4 tick=10ms order=sequence,tenant,worker");
    }

    @Test
    void parsesChoiceInAnySpelling() {
        assertThat(read("lease.acquire=ON_FIRST_USE").acquiresAtStartup()).isFalse();
        assertThat(read("lease.acquire= ").acquiresAtStartup()).isTrue();
    }

    /** Creates the files as the kubelet does, as links into a hidden directory. */
    private String mountConfigMap(Map<String, String> entries) throws IOException {
        Path data = Files.createDirectory(configMap.resolve("..2026_06_01"));
        Files.createSymbolicLink(configMap.resolve("..data"), data.getFileName());
        for (Map.Entry<String, String> entry : entries.entrySet()) {
            Files.writeString(data.resolve(entry.getKey()), entry.getValue());
            Files.createSymbolicLink(configMap.resolve(entry.getKey()), Path.of("..data", entry.getKey()));
        }
        return "worker.config-map=" + configMap + ";worker.pod-name=shop-a";
    }

    @ParameterizedTest
    @ValueSource(strings = {"12", "12\n", "\uFEFF 12 \r\n\r\n"})
    void findsWorkerInMountedConfigMap(String value) throws IOException {
        assertThat(startGenerator(mountConfigMap(Map.of("shop-a", value, "shop-b", "13")))
                        .worker())
                .isEqualTo(12);
    }

    @ParameterizedTest
    @CsvSource({
        "shop-a, 2, to both shop-b and shop-c",
        "shop-a, two, is 'two'",
        "shop-a, 5000, is out of range",
        "shop-z, 3, no entry for pod shop-a"
    })
    void validatesEveryConfigMapEntry(String pod, String lastValue, String expectedMessage) throws IOException {
        String settings = mountConfigMap(Map.of(pod, "1", "shop-b", "2", "shop-c", lastValue));

        assertThatThrownBy(() -> read(settings))
                .isInstanceOf(InvalidConfigurationException.class)
                .hasMessageContaining(expectedMessage);
    }

    @Test
    void declaredDefaultsEqualDefaultLayoutAndNamespace() {
        String defaults = Settings.getAll().stream()
                .filter(setting -> setting.defaultValue() != null)
                .map(setting -> setting.name().substring("idgen.".length()) + "=" + setting.defaultValue())
                .collect(Collectors.joining(";"));

        assertThat(read(defaults).layout()).isEqualTo(IdLayout.DEFAULT);
        assertThat(startGenerator(defaults).lease().namespace())
                .isEqualTo(startGenerator("lease.store=jdbc").lease().namespace());
    }

    @Test
    void everyDeclaredPresetHasALayout() {
        assertThat(Settings.LAYOUT_PRESET.type().suggestedValues())
                .map(preset -> read("layout.preset=" + preset).layout())
                .contains(
                        IdLayout.DEFAULT,
                        IdLayout.TWITTER,
                        IdLayout.COSID,
                        IdLayout.TSID,
                        IdLayout.SONYFLAKE,
                        IdLayout.JAVASCRIPT);
    }

    /** The builders enforce the ranges, and the declarations document them. */
    @ParameterizedTest
    @CsvSource({
        "worker.count, 1, 64, 65",
        "datacenter.id, 0, 31, 32",
        "worker.id, 0, 1023, 1024",
        "lease.duration, 100ms, 1d, 86400001ms",
        "layout.tick, 1ms, 1s, 1001ms",
        "clock.max-regression, 0s, 365000d, 365001d",
        "clock.max-drift, 1ms, 365000d, 365001d",
        "clock.max-observed-lead, 0s, 1d, 86400001ms"
    })
    void enforcesDeclaredRange(String name, String min, String max, String aboveMax) {
        assertThat(Settings.getAll())
                .filteredOn(setting -> setting.name().equals("idgen." + name))
                .singleElement()
                .satisfies(
                        setting -> assertThat(setting.type().allowedValues()).contains("from " + min + " to " + max));
        assertThatCode(() -> read(name + "=" + min)).doesNotThrowAnyException();
        assertThatCode(() -> read(name + "=" + max)).doesNotThrowAnyException();
        assertThatThrownBy(() -> read(name + "=" + aboveMax)).isInstanceOf(InvalidConfigurationException.class);
    }

    @Test
    void readsLayoutFromPropertiesInAnySpelling() {
        assertThat(LayoutSettings.read(Map.of("idgen.layout.machineBits", " 7 "))
                        .machineBits())
                .isEqualTo(7);
        assertThatThrownBy(() -> LayoutSettings.read(Map.of("idgen.layout.epok", "0")))
                .isInstanceOf(InvalidConfigurationException.class)
                .hasMessageContaining("idgen.layout.epok is not a setting");
    }

    @Test
    void failedSegmentGeneratorClosesItsStore() {
        AtomicInteger closeCount = new AtomicInteger();
        MemoryStore store = new MemoryStore() {
            @Override
            public boolean canForget() {
                return true;
            }

            @Override
            public void close() {
                closeCount.incrementAndGet();
            }
        };

        assertThatThrownBy(() -> read("segment.enabled=true").createSegmentGenerator(store, Runnable::run))
                .hasMessageContaining("Segments require a durable store");
        assertThat(closeCount).hasValue(1);
    }
}
