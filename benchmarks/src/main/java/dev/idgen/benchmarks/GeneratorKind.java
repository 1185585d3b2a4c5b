package dev.idgen.benchmarks;

import cn.hutool.core.lang.Snowflake;
import com.baomidou.mybatisplus.core.toolkit.Sequence;
import dev.idgen.IdGenerator;
import dev.idgen.SnowflakeGenerator;
import dev.idgen.jdbc.JdbcLeaseStore;
import dev.idgen.segment.SegmentGenerator;
import dev.idgen.testing.Server;
import io.hypersistence.tsid.TSID;
import java.util.concurrent.atomic.AtomicLong;
import me.ahoo.cosid.segment.IdSegmentDistributor;
import me.ahoo.cosid.segment.SegmentChainId;
import me.ahoo.cosid.snowflake.MillisecondSnowflakeId;

/** The generators to compare. Those of idgen use a real lease table. The others need no store, or use one in memory. */
public enum GeneratorKind {
    /** The baseline for a time-ordered id. */
    CLOCK_READ,
    /** The baseline for an id that increases across threads. */
    ATOMIC_COUNTER,
    IDGEN,
    IDGEN_8_WORKERS,
    COSID,
    HUTOOL,
    MYBATIS_PLUS,
    TSID_1024,
    IDGEN_SEGMENTS,
    COSID_SEGMENTS;

    IdGenerator createGenerator() {
        return switch (this) {
            case CLOCK_READ -> System::currentTimeMillis;
            case ATOMIC_COUNTER -> new AtomicLong()::incrementAndGet;
            case IDGEN -> SnowflakeGenerator.builder().store(createStore()).build();
            case IDGEN_8_WORKERS ->
                SnowflakeGenerator.builder().store(createStore()).workerCount(8).build();
            case COSID -> new MillisecondSnowflakeId(1)::generate;
            case HUTOOL -> new Snowflake(1, 1)::nextId;
            case MYBATIS_PLUS -> new Sequence(1, 1)::nextId;
            case TSID_1024 -> {
                TSID.Factory factory = TSID.Factory.newInstance1024(1);
                yield () -> factory.generate().toLong();
            }
            case IDGEN_SEGMENTS -> SegmentGenerator.builder(createStore()).build();
            case COSID_SEGMENTS -> new SegmentChainId(new InMemorySegmentDistributor())::generate;
        };
    }

    private static JdbcLeaseStore createStore() {
        return new JdbcLeaseStore(Server.H2.newDatabase().dataSource());
    }

    private static final class InMemorySegmentDistributor implements IdSegmentDistributor {
        private final AtomicLong maxId = new AtomicLong();

        @Override
        public String getNamespace() {
            return "benchmark";
        }

        @Override
        public String getName() {
            return "segments";
        }

        @Override
        public long getStep() {
            return 1_000_000;
        }

        @Override
        public long nextMaxId(long step) {
            return maxId.addAndGet(step);
        }
    }
}
