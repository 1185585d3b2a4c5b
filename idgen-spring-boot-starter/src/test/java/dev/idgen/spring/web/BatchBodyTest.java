package dev.idgen.spring.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.PrimitiveIterator;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BatchBodyTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 2048, 2049, 4096, 10_001})
    void chunksContainEveryIdAndMatchContentLength(int count) {
        Random random = new Random(count);
        long[] ids = LongStream.iterate(0, id -> id + (random.nextInt(4) == 0 ? random.nextInt(1 << 20) + 1 : 1))
                .limit(count)
                .toArray();
        PrimitiveIterator.OfLong generator = LongStream.of(ids).iterator();

        ApiResponse response = new BatchBody(generator::nextLong, count).toResponse();

        String body = IntStream.range(0, response.getChunkCount())
                .mapToObj(index -> new String(response.formatChunk(index), UTF_8))
                .collect(joining());
        Map<String, String> headers = new HashMap<>();
        response.writeHeaders(headers::put);
        String numbers = LongStream.of(ids).mapToObj(Long::toString).collect(joining(","));
        assertThat(body.replaceFirst("\\d+}$", "0}"))
                .isEqualTo("{\"ids\":[%s],\"ids_str\":[\"%s\"],\"count\":%d,\"generated_at\":0}"
                        .formatted(numbers, numbers.replace(",", "\",\""), count));
        assertThat(headers).containsEntry("Content-Length", "" + body.length());
    }
}
