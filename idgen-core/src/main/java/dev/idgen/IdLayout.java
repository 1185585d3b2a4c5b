package dev.idgen;

import dev.idgen.internal.util.LayoutMath;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Defines the bit fields of an id. The highest field is the time, in ticks since the epoch. By default it is followed by
 * the tenant (if it has any bits), the worker and the sequence. The <em>worker</em> consists of the datacenter followed
 * by the machine.
 */
public final class IdLayout {
    private static final List<Field> DEFAULT_ORDER = List.of(Field.TENANT, Field.WORKER, Field.SEQUENCE);

    /** 41 bits of milliseconds since 2025-01-01T00:00:00Z, 5 of datacenter, 5 of machine, 12 of sequence. Ends in 2094. */
    public static final IdLayout DEFAULT = new Builder().build();

    /** The ids of Twitter's Snowflake, Leaf, Hutool and MyBatis-Plus. Ends in 2080. */
    public static final IdLayout TWITTER = newBuilder(1288834974657L).build();

    /** The ids of CosId's millisecond Snowflake. Ends in 2089. */
    public static final IdLayout COSID = newBuilder(1577203200000L).build();

    /** TSIDs with 10 node bits, until they would turn negative in 2089. */
    public static final IdLayout TSID = newBuilder(1577836800000L).build();

    /** The ids of Sonyflake 1: ticks of 10 ms, and 8 bits of sequence above 16 of machine. Ends in 2188. */
    public static final IdLayout SONYFLAKE = newBuilder(1409529600000L)
            .tick(Duration.ofMillis(10))
            .datacenterBits(0)
            .machineBits(16)
            .sequenceBits(8)
            .order(Field.SEQUENCE, Field.WORKER)
            .build();

    /** 53 bits, which a JavaScript number holds exactly: 128 workers of 25,600 ids a second each. Ends in 2112. */
    public static final IdLayout JAVASCRIPT = new Builder()
            .tick(Duration.ofMillis(10))
            .timeBits(38)
            .datacenterBits(0)
            .machineBits(7)
            .sequenceBits(8)
            .build();

    /** The fields that follow the time. */
    public enum Field {
        TENANT,
        WORKER,
        SEQUENCE
    }

    /** The fields of one id. The time is the start of its tick; a field without bits is 0. */
    public record Parts(Instant time, int worker, int datacenter, int machine, int sequence, int tenant) {}

    private final LayoutMath math;
    private final int tenantBits;
    private final int datacenterBits;
    private final int machineBits;
    private final List<Field> order;
    private final int tenantShift;

    private IdLayout(Builder builder) {
        this.tenantBits = builder.tenantBits;
        this.datacenterBits = builder.datacenterBits;
        this.machineBits = builder.machineBits;
        this.order = builder.order;
        this.tenantShift = builder.computeShift(Field.TENANT);
        int timeShift = tenantBits + datacenterBits + machineBits + builder.sequenceBits;
        this.math = new LayoutMath(
                builder.epochMillis,
                builder.tickMillis,
                builder.timeBits != null
                        ? builder.timeBits
                        : LayoutLimits.getMaxTimeBits(timeShift, builder.tickMillis),
                builder.sequenceBits,
                timeShift,
                builder.computeShift(Field.WORKER),
                builder.computeShift(Field.SEQUENCE));
    }

    private static Builder newBuilder(long epochMillis) {
        return new Builder().epoch(Instant.ofEpochMilli(epochMillis));
    }

    LayoutMath getMath() {
        return math;
    }

    /**
     * The default layout with another epoch and other widths.
     *
     * @throws InvalidConfigurationException if a value is outside the limits of {@link Builder}
     */
    public static IdLayout of(Instant epoch, int datacenterBits, int machineBits, int sequenceBits) {
        return new Builder()
                .epoch(epoch)
                .datacenterBits(datacenterBits)
                .machineBits(machineBits)
                .sequenceBits(sequenceBits)
                .build();
    }

    /** Returns a builder with this layout's values. If time has all remaining bits, it adapts to changed widths. */
    public Builder toBuilder() {
        Builder builder = newBuilder(math.epochMillis())
                .tick(tick())
                .tenantBits(tenantBits)
                .datacenterBits(datacenterBits)
                .machineBits(machineBits)
                .sequenceBits(sequenceBits())
                .order(order.toArray(Field[]::new));
        int maxTimeBits = LayoutLimits.getMaxTimeBits(math.timeShift(), math.tickMillis());
        return timeBits() == maxTimeBits ? builder : builder.timeBits(timeBits());
    }

    /** The time of id 0. */
    public Instant epoch() {
        return math.toInstant(0);
    }

    /** The last millisecond that has ids. */
    public Instant end() {
        return math.getEnd();
    }

    /** The duration from the epoch to the end. */
    public Duration lifetime() {
        return tick().multipliedBy(1L << timeBits());
    }

    /** The unit of an id's time. */
    public Duration tick() {
        return Duration.ofMillis(math.tickMillis());
    }

    public int timeBits() {
        return math.timeBits();
    }

    public int tenantBits() {
        return tenantBits;
    }

    public int datacenterBits() {
        return datacenterBits;
    }

    public int machineBits() {
        return machineBits;
    }

    public int sequenceBits() {
        return math.sequenceBits();
    }

    /** The fields below the time, from high to low, without a tenant that has no bits. */
    public List<Field> order() {
        return order.stream()
                .filter(field -> field != Field.TENANT || tenantBits > 0)
                .toList();
    }

    /** The number of workers, which is the maximum number of concurrent generators. */
    public int workers() {
        return 1 << (datacenterBits + machineBits);
    }

    /** The sustained number of ids per second for one worker. */
    public long idsPerSecond() {
        return (1000L << sequenceBits()) / math.tickMillis();
    }

    /**
     * Splits an id into its fields.
     *
     * @throws IllegalArgumentException if {@code id} is negative or has more bits than this layout
     */
    public Parts decode(long id) {
        Instant time = math.toInstant(math.extractTick(id));
        int worker = extractField(id, math.workerShift(), datacenterBits + machineBits);
        return new Parts(
                time,
                worker,
                worker >>> machineBits,
                extractField(worker, 0, machineBits),
                extractField(id, math.sequenceShift(), sequenceBits()),
                extractField(id, tenantShift, tenantBits));
    }

    private static int extractField(long id, int shift, int bits) {
        return (int) (id >>> shift) & ((1 << bits) - 1);
    }

    /**
     * The lowest id of an instant's tick: every id issued from then on is at least this value.
     *
     * @throws IllegalArgumentException if {@code time} is outside the layout
     */
    public long firstIdAt(Instant time) {
        if (time.isBefore(epoch()) || !time.isBefore(end().plusMillis(1))) {
            throw new IllegalArgumentException(
                    time + " has no ids: the layout runs from " + epoch() + " to " + end() + ".");
        }
        return math.toTick(time.toEpochMilli()) << math.timeShift();
    }

    /**
     * The highest id of an instant's tick.
     *
     * @throws IllegalArgumentException if {@code time} is outside the layout
     */
    public long lastIdAt(Instant time) {
        return firstIdAt(time) | ((1L << math.timeShift()) - 1);
    }

    /**
     * Replaces the tenant field of an id. Use each id that a generator issued for only one tenant.
     *
     * @throws IllegalArgumentException if {@code tenant} does not fit in the layout's tenant bits
     */
    public long withTenant(long id, int tenant) {
        long maxTenant = (1L << tenantBits) - 1;
        if (tenant < 0 || tenant > maxTenant) {
            throw new IllegalArgumentException(
                    "Tenant " + tenant + " is out of range: the layout has tenants 0 to " + maxTenant
                            + ". Use a tenant number in that range, or raise idgen.layout.tenant-bits in a new namespace.");
        }
        return (id & ~(maxTenant << tenantShift)) | (long) tenant << tenantShift;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof IdLayout && toString().equals(other.toString());
    }

    @Override
    public int hashCode() {
        return toString().hashCode();
    }

    /** For example {@code time=41 datacenter=5 machine=5 sequence=12 epoch=2025-01-01T00:00:00Z}. */
    @Override
    public String toString() {
        // This text is a stored format: each namespace's header contains it. A new property may appear in it only if
        // its value is not the default.
        String fields = order().stream()
                .map(field -> field.name().toLowerCase(Locale.ROOT))
                .collect(Collectors.joining(","));
        return "time=" + timeBits() + " datacenter=" + datacenterBits + " machine=" + machineBits + " sequence="
                + sequenceBits()
                + " epoch=" + epoch()
                + (tenantBits == 0 ? "" : " tenant=" + tenantBits)
                + (math.tickMillis() == 1 ? "" : " tick=" + math.tickMillis() + "ms")
                + (DEFAULT_ORDER.stream().filter(order()::contains).toList().equals(order()) ? "" : " order=" + fields);
    }

    /** Builds a layout. A method throws {@link InvalidConfigurationException} for a value outside its range. */
    public static final class Builder {
        private long epochMillis = 1735689600000L;
        private long tickMillis = 1;
        private @Nullable Integer timeBits;
        private int tenantBits;
        private int datacenterBits = 5;
        private int machineBits = 5;
        private int sequenceBits = 12;
        private List<Field> order = DEFAULT_ORDER;

        private Builder() {}

        /** A whole millisecond of the years 1970 to 9999. */
        public Builder epoch(Instant epoch) {
            LayoutLimits.checkEpoch(epoch);
            this.epochMillis = epoch.toEpochMilli();
            return this;
        }

        /** Whole milliseconds, up to a second. */
        public Builder tick(Duration tick) {
            LayoutLimits.checkTick(tick);
            this.tickMillis = tick.toMillis();
            return this;
        }

        /** By default, time has the bits that remain of 63. Fewer bits make smaller ids. */
        public Builder timeBits(int bits) {
            this.timeBits = LayoutLimits.checkWidth("time", bits, 1, 62);
            return this;
        }

        /** 0 to 16. */
        public Builder tenantBits(int bits) {
            this.tenantBits = LayoutLimits.checkWidth("tenant", bits, 0, 16);
            return this;
        }

        /** 0 to 16. The sum with {@link #machineBits} is also at most 16. */
        public Builder datacenterBits(int bits) {
            this.datacenterBits = LayoutLimits.checkWidth("datacenter", bits, 0, 16);
            return this;
        }

        /** 0 to 16. The sum with {@link #datacenterBits} is also at most 16. */
        public Builder machineBits(int bits) {
            this.machineBits = LayoutLimits.checkWidth("machine", bits, 0, 16);
            return this;
        }

        /** 1 to 22. */
        public Builder sequenceBits(int bits) {
            this.sequenceBits = LayoutLimits.checkWidth("sequence", bits, 1, 22);
            return this;
        }

        /** The fields below the time, from high to low. If the tenant is omitted, it comes first. */
        public Builder order(Field... fields) {
            List<Field> order = List.of(fields);
            LayoutLimits.checkOrder(order);
            this.order =
                    order.contains(Field.TENANT) ? order : List.of(Field.TENANT, order.getFirst(), order.getLast());
            return this;
        }

        /** Rejects a layout with more than 63 bits, or with a lifetime below one year or above 35,000 years. */
        public IdLayout build() {
            LayoutLimits.checkWidth("worker (datacenter and machine)", datacenterBits + machineBits, 0, 16);
            IdLayout layout = new IdLayout(this);
            LayoutLimits.checkTimeBits(layout.math);
            return layout;
        }

        /** The number of bits below a field. */
        private int computeShift(Field field) {
            int shift = 0;
            for (Field lowerField : order.subList(order.indexOf(field) + 1, order.size())) {
                shift += switch (lowerField) {
                    case TENANT -> tenantBits;
                    case WORKER -> datacenterBits + machineBits;
                    case SEQUENCE -> sequenceBits;
                };
            }
            return shift;
        }
    }
}
