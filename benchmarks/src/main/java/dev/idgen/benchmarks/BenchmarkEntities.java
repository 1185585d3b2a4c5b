package dev.idgen.benchmarks;

import dev.idgen.hibernate.SnowflakeId;
import io.hypersistence.utils.hibernate.id.Tsid;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.MappedSuperclass;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One small entity for each kind of key. */
final class BenchmarkEntities {
    /** The first is the baseline: a key from an in-memory counter. */
    static final List<Supplier<Object>> FACTORIES =
            List.of(CounterRow::new, SnowflakeRow::new, TsidRow::new, SequenceRow::new, UuidRow::new, IdentityRow::new);

    private static final AtomicLong COUNTER = new AtomicLong();

    private BenchmarkEntities() {}

    @MappedSuperclass
    abstract static class Row {
        String item = "a pot of tea";
        int quantity = 2;
    }

    @Entity(name = "by_counter")
    static class CounterRow extends Row {
        @Id
        long id = COUNTER.incrementAndGet();
    }

    @Entity(name = "by_snowflake")
    static class SnowflakeRow extends Row {
        @Id
        @SnowflakeId
        @Nullable
        Long id;
    }

    @Entity(name = "by_tsid")
    static class TsidRow extends Row {
        @Id
        @Tsid
        @Nullable
        Long id;
    }

    @Entity(name = "by_sequence")
    static class SequenceRow extends Row {
        @Id
        @GeneratedValue(strategy = GenerationType.SEQUENCE)
        @Nullable
        Long id;
    }

    @Entity(name = "by_uuid")
    static class UuidRow extends Row {
        @Id
        @GeneratedValue(strategy = GenerationType.UUID)
        @Nullable
        UUID id;
    }

    @Entity(name = "by_identity")
    static class IdentityRow extends Row {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        @Nullable
        Long id;
    }
}
