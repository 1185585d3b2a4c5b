package dev.idgen.benchmarks;

import com.fasterxml.uuid.Generators;
import com.fasterxml.uuid.NoArgGenerator;
import dev.idgen.IdGenerator;
import dev.idgen.IdLayout;
import dev.idgen.forms.Base32Ids;
import dev.idgen.forms.OpaqueIds;
import dev.idgen.forms.UuidV7;
import io.hypersistence.tsid.TSID;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import me.ahoo.cosid.snowflake.MillisecondSnowflakeId;
import me.ahoo.cosid.snowflake.SnowflakeIdStateParser;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Warmup;

/** Measures decoding, and the base 32, opaque and UUID encodings, on random ids. */
@Warmup(iterations = 2, time = 500, timeUnit = TimeUnit.MILLISECONDS)
public class EncodingBenchmark extends AbstractJmhBenchmark {
    private static final int ID_COUNT = 1024;

    private final long[] ids = new Random(1).longs(ID_COUNT, 0, Long.MAX_VALUE).toArray();
    private final OpaqueIds opaqueIds =
            new OpaqueIds(List.of(Base64.getEncoder().encodeToString(new byte[32])));
    private final String[] base32Ids =
            Arrays.stream(ids).mapToObj(Base32Ids::format).toArray(String[]::new);
    private final String[] tokens =
            Arrays.stream(ids).mapToObj(opaqueIds::encode).toArray(String[]::new);
    private final SnowflakeIdStateParser cosIdParser = SnowflakeIdStateParser.of(new MillisecondSnowflakeId(1));
    private final NoArgGenerator jugGenerator = Generators.timeBasedEpochGenerator();
    private final IdGenerator generator = GeneratorKind.IDGEN_8_WORKERS.createGenerator();
    private int index;

    private int nextIndex() {
        index = (index + 1) % ID_COUNT;
        return index;
    }

    @Benchmark
    public Object decode() {
        return IdLayout.DEFAULT.decode(ids[nextIndex()]);
    }

    @Benchmark
    public Object decodeCosId() {
        return cosIdParser.parse(ids[nextIndex()]);
    }

    @Benchmark
    public String format() {
        return Base32Ids.format(ids[nextIndex()]);
    }

    @Benchmark
    public String formatTsid() {
        return TSID.from(ids[nextIndex()]).toString();
    }

    @Benchmark
    public long parse() {
        return Base32Ids.parse(base32Ids[nextIndex()]);
    }

    @Benchmark
    public long parseTsid() {
        return TSID.from(base32Ids[nextIndex()]).toLong();
    }

    @Benchmark
    public String encodeOpaque() {
        return opaqueIds.encode(ids[nextIndex()]);
    }

    @Benchmark
    public long decodeOpaque() {
        return opaqueIds.decode(tokens[nextIndex()]);
    }

    @Benchmark
    public UUID generateUuid() {
        return UuidV7.of(generator.nextId(), IdLayout.DEFAULT);
    }

    @Benchmark
    public UUID generateUuidJug() {
        return jugGenerator.generate();
    }
}
