package dev.idgen.internal.util;

import static dev.idgen.internal.util.SettingType.ofChoices;
import static dev.idgen.internal.util.SettingType.ofDuration;
import static dev.idgen.internal.util.SettingType.ofInteger;
import static dev.idgen.internal.util.SettingType.ofList;
import static dev.idgen.internal.util.SettingType.ofString;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Declares the settings of the generator, the Hibernate module and the Spring Boot starter. Each store module declares
 * its own through {@link SettingProvider}. After a change, run {@code scripts/update-settings}.
 */
public final class Settings {
    private static final List<Setting<?>> DECLARED = new ArrayList<>();

    public static final Setting<Boolean> ENABLED = declare(
            "idgen.enabled",
            SettingType.BOOLEAN,
            "true",
            "Whether idgen is active. If false, it creates no generator and does not access the database, and an"
                    + " insert that needs an id fails.");

    public static final Setting<String> LEASE_STORE = declare(
            "idgen.lease.store",
            ofString(
                    "jdbc, kubernetes, zookeeper, redis, etcd, none, or the name of a third-party store",
                    "jdbc",
                    "kubernetes",
                    "zookeeper",
                    "redis",
                    "etcd",
                    "none"),
            null,
            "The store that keeps the leases. The default is jdbc if the application has a DataSource. The value"
                    + " none requires a fixed worker.");

    public static final Setting<String> LEASE_NAMESPACE = declare(
            "idgen.lease.namespace",
            ofString("1 to 63 letters, digits, dots, dashes or underscores, starting with a letter or digit"),
            "default",
            "Ids are unique among the generators of one namespace, so applications that insert into the same"
                    + " table must use the same namespace. With segments, the default is segments.");

    public static final Setting<Duration> LEASE_DURATION = declare(
            "idgen.lease.duration",
            ofDuration("from 100ms to 1d and at least 20 ticks"),
            null,
            "How far into the future each renewal extends the lease. The default is 20s for a fixed worker or on"
                    + " Redis, otherwise 1m if a datacenter is set, and otherwise 5m.");

    public static final Setting<String> LEASE_ACQUIRE = declare(
            "idgen.lease.acquire",
            ofChoices("at-startup", "on-first-use"),
            "at-startup",
            "When the generator acquires its worker. Use on-first-use for a service that may never insert a row.");

    public static final Setting<Boolean> LEASE_JDBC_ALLOW_SECOND_TABLE = declare(
            "idgen.lease.jdbc.allow-second-table",
            SettingType.BOOLEAN,
            "false",
            "Whether to create the table idgen_lease although another PostgreSQL schema already has one."
                    + " Generators that use different tables can issue the same ids.");

    public static final Setting<Integer> DATACENTER_ID = declare(
            "idgen.datacenter.id",
            ofInteger("from 0 to 31 in the default layout"),
            null,
            "Restricts the generator to the workers of this datacenter. Worker numbers in the other settings are"
                    + " then relative to the datacenter.");

    public static final Setting<Integer> WORKER_ID = declare(
            "idgen.worker.id",
            ofInteger("from 0 to 1023 in the default layout, or from 0 to 31 within a datacenter"),
            null,
            "Makes the generator lease exactly this worker instead of any free one.");

    public static final Setting<String> WORKER_POD_NAME = declare(
            "idgen.worker.pod-name",
            ofString("the name of a StatefulSet's pod, such as shop-2, or a key of the ConfigMap"),
            null,
            "The name of the Kubernetes pod. The ordinal at its end is the worker, unless idgen.worker.config-map"
                    + " is set.");

    public static final Setting<Integer> WORKER_OFFSET = declare(
            "idgen.worker.offset",
            ofInteger("that keeps the worker within its range"),
            null,
            "A number that is added to idgen.worker.id or to the pod's ordinal, so that two StatefulSets can"
                    + " share a store.");

    public static final Setting<String> WORKER_CONFIG_MAP = declare(
            "idgen.worker.config-map",
            ofString("the path of a directory"),
            null,
            "The directory of a mounted ConfigMap whose keys are pod names and whose values are workers. It"
                    + " requires idgen.worker.pod-name.");

    public static final Setting<Integer> WORKER_COUNT = declare(
            "idgen.worker.count",
            ofInteger("from 1 to 64"),
            "1",
            "The number of workers that one generator leases, to issue more ids per tick. With a fixed worker n,"
                    + " the generator leases consecutive workers starting at n times the count.");

    public static final Setting<String> LAYOUT_PRESET = declare(
            "idgen.layout.preset",
            ofChoices("default", "twitter", "hutool", "mybatis-plus", "cosid", "tsid", "sonyflake", "javascript"),
            "default",
            "The predefined layout to start from. It supplies the defaults of the other layout settings.");

    public static final Setting<Instant> LAYOUT_EPOCH = declare(
            "idgen.layout.epoch",
            SettingType.INSTANT,
            "2025-01-01T00:00:00Z",
            "The instant from which the time in an id is counted. It must be a whole millisecond of the years"
                    + " 1970 to 9999.");

    public static final Setting<Duration> LAYOUT_TICK = declare(
            "idgen.layout.tick",
            ofDuration("from 1ms to 1s"),
            "1ms",
            "The unit of the time in an id. It must be a whole number of milliseconds.");

    public static final Setting<Integer> LAYOUT_TIME_BITS = declare(
            "idgen.layout.time-bits",
            ofInteger("that lets the layout last at least a year and fit in 63 bits"),
            null,
            "The width of the time field. By default it takes all of the 63 bits that the other fields leave.");

    public static final Setting<Integer> LAYOUT_TENANT_BITS = declare(
            "idgen.layout.tenant-bits",
            ofInteger("from 0 to 16"),
            "0",
            "The width of the field that holds a tenant or region number.");

    public static final Setting<Integer> LAYOUT_DATACENTER_BITS = declare(
            "idgen.layout.datacenter-bits",
            ofInteger("from 0 to 16"),
            "5",
            "The width of the datacenter field. The datacenter and machine fields together have at most 16 bits.");

    public static final Setting<Integer> LAYOUT_MACHINE_BITS = declare(
            "idgen.layout.machine-bits",
            ofInteger("from 0 to 16"),
            "5",
            "The width of the machine field, which numbers the workers of one datacenter.");

    public static final Setting<Integer> LAYOUT_SEQUENCE_BITS = declare(
            "idgen.layout.sequence-bits",
            ofInteger("from 1 to 22"),
            "12",
            "The width of the sequence field, which numbers the ids of one worker within one tick.");

    public static final Setting<List<String>> LAYOUT_ORDER = declare(
            "idgen.layout.order",
            ofList("worker and sequence, once each, and optionally tenant"),
            "tenant,worker,sequence",
            "The order of the fields after the time, from the most to the least significant. If tenant is"
                    + " omitted, it comes first.");

    public static final Setting<Duration> CLOCK_MAX_REGRESSION = declare(
            "idgen.clock.max-regression",
            ofDuration("from 0s to 365000d"),
            null,
            "Makes calls fail while the clock is more than this behind an earlier reading. By default, a clock"
                    + " that steps back fails no call.");

    public static final Setting<Duration> CLOCK_MAX_DRIFT = declare(
            "idgen.clock.max-drift",
            ofDuration("from 1ms to 365000d"),
            "1h",
            "A generator whose clock is more than this ahead of the store's clock neither acquires nor renews a"
                    + " lease.");

    public static final Setting<Duration> CLOCK_MAX_OBSERVED_LEAD = declare(
            "idgen.clock.max-observed-lead",
            ofDuration("from 0s to 1d"),
            "1m",
            "How far the time of an id that is passed to observe(id) may be ahead of the clock.");

    public static final Setting<Boolean> SEGMENT_ENABLED = declare(
            "idgen.segment.enabled",
            SettingType.BOOLEAN,
            "false",
            "Whether to issue small, dense ids from blocks of a shared counter instead of Snowflake ids.");

    public static final Setting<List<String>> SEGMENT_START_ABOVE = declare(
            "idgen.segment.start-above",
            ofList("numbers, or columns written as table.column or schema.table.column"),
            null,
            "Segment ids start above every listed number and above the maximum of every listed column.");

    public static final Setting<Boolean> HIBERNATE_SCHEMA_CHECK = declare(
            "idgen.hibernate.schema-check",
            SettingType.BOOLEAN,
            "true",
            "Whether to check at start-up that the database columns can hold Snowflake ids.");

    public static final Setting<String> HIBERNATE_BATCHING = declare(
            "idgen.hibernate.batching",
            ofChoices("default", "full", "off"),
            "default",
            "How inserts are batched in a persistence unit that uses Snowflake ids. The value default sets a batch"
                    + " size, full also orders the inserts and enables the driver's batch rewriting, and off changes"
                    + " nothing.");

    public static final Setting<Boolean> HIBERNATE_SQL_IDS = declare(
            "idgen.hibernate.sql-ids",
            SettingType.BOOLEAN,
            "false",
            "Whether a schema that Hibernate generates gets idgen_next_id() as the default of each Snowflake column,"
                    + " so that data.sql and import.sql can omit ids.");

    public static final Setting<List<String>> OPAQUE_KEYS = declare(
            "idgen.opaque.keys",
            ofList("keys, each 16, 24 or 32 random bytes in Base64"),
            null,
            "The AES keys of opaque ids. The first key encrypts, and every key is tried for decryption.");

    public static final Setting<Boolean> JSON_LARGE_LONGS_AS_STRINGS = declare(
            "idgen.json.large-longs-as-strings",
            SettingType.BOOLEAN,
            null,
            "Which longs are written as JSON strings if JavaScript would round them: all if true, and none if false."
                    + " By default, those in HTTP responses that can be ids.");

    public static final Setting<Boolean> API_ENABLED = declare(
            "idgen.api.enabled",
            SettingType.BOOLEAN,
            "false",
            "Whether to serve ids over HTTP under /api/v1/id. The application's own security rules apply to these"
                    + " paths.");

    private Settings() {}

    /** Returns the settings above, in the order of their declaration. */
    public static List<Setting<?>> getAll() {
        return List.copyOf(DECLARED);
    }

    private static <T> Setting<T> declare(
            String name, SettingType<T> type, @Nullable String defaultValue, String description) {
        Setting<T> setting = new Setting<>(name, type, defaultValue, description);
        DECLARED.add(setting);
        return setting;
    }
}
