package dev.idgen.spring.web;

import dev.idgen.GeneratorStatus;
import dev.idgen.IdGenerator;
import dev.idgen.IdLayout;
import dev.idgen.SnowflakeGenerator;
import dev.idgen.spring.internal.ClockStatus;
import dev.idgen.spring.internal.IdParser;
import dev.idgen.spring.internal.Worker;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.charset.StandardCharsets;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.ClassPathResource;
import org.springframework.http.HttpStatus;

/** Implements the operations of openapi.yaml, independently of the web framework. */
final class IdApi implements AutoCloseable {
    static final String BASE_PATH = "/api/v1/id";
    /** Users depend on this resource path, so it does not follow the package name. */
    static final String OPENAPI_RESOURCE = "dev/idgen/spring/operations/openapi.yaml";

    private static final System.Logger LOG = System.getLogger(IdApi.class.getName());
    private static final long WARNING_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final IdGenerator generator;
    private final @Nullable SnowflakeGenerator snowflake;
    /** Reported instead of the generator's own count, which only a Snowflake generator has. */
    private final LongAdder servedCount = new LongAdder();

    private final long startNanos = System.nanoTime();
    private final AtomicLong nextWarningNanos = new AtomicLong(startNanos);
    private final RateSampler rateSampler;

    IdApi(IdGenerator generator) {
        this.generator = generator;
        this.snowflake = generator instanceof SnowflakeGenerator snowflakeGenerator ? snowflakeGenerator : null;
        this.rateSampler = new RateSampler(this::getIssuedCount);
    }

    /** May block. */
    ApiResponse generateId() {
        long id;
        try {
            id = generator.nextId();
        } catch (RuntimeException e) {
            return handleGeneratorFailure(e);
        }
        return serveId(id);
    }

    /** Never blocks: returns null if the caller must use {@link #generateId} instead. */
    @Nullable
    ApiResponse tryGenerateId() {
        OptionalLong id;
        try {
            id = snowflake == null ? OptionalLong.empty() : snowflake.tryNextId();
        } catch (RuntimeException e) {
            return handleGeneratorFailure(e);
        }
        return id.isPresent() ? serveId(id.getAsLong()) : null;
    }

    /** May block. */
    ApiResponse generateBatch(byte[] requestBody) {
        int count;
        try {
            count = BatchRequests.parseCount(requestBody);
        } catch (IllegalArgumentException e) {
            return ApiResponse.ofBadRequest(e);
        }
        BatchBody body;
        try {
            body = new BatchBody(generator, count);
        } catch (RuntimeException e) {
            return handleGeneratorFailure(e);
        }
        servedCount.add(count);
        return body.toResponse();
    }

    ApiResponse parseId(String text) {
        try {
            long id = IdParser.parseId(text);
            return ApiResponse.ofJson(ResponseBodies.formatParsedId(id, decodeId(id)));
        } catch (IllegalArgumentException e) {
            return ApiResponse.ofBadRequest(e);
        }
    }

    ApiResponse getStatus() {
        Worker worker = null;
        ClockStatus clock = ClockStatus.UNKNOWN;
        if (snowflake != null) {
            GeneratorStatus status = snowflake.status();
            Integer workerId = status.worker();
            worker = workerId == null ? null : Worker.of(workerId, snowflake.layout());
            clock = ClockStatus.of(status);
        }
        // Read before the total, so that it never exceeds the total.
        long lastSecondCount = rateSampler.getLastSecondCount();
        long uptimeSeconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - startNanos);
        return ApiResponse.ofJson(
                ResponseBodies.formatStatus(worker, getIssuedCount(), lastSecondCount, clock, uptimeSeconds));
    }

    /** May block. */
    ApiResponse readOpenApiDocument() throws IOException {
        return ApiResponse.ofYaml(new ClassPathResource(OPENAPI_RESOURCE, IdApi.class.getClassLoader())
                .getContentAsString(StandardCharsets.UTF_8));
    }

    private ApiResponse serveId(long id) {
        servedCount.increment();
        return ApiResponse.ofJson(ResponseBodies.formatGeneratedId(id, decodeId(id)));
    }

    private long getIssuedCount() {
        return snowflake == null ? servedCount.sum() : snowflake.status().issued();
    }

    private IdLayout.@Nullable Parts decodeId(long id) {
        return snowflake == null ? null : snowflake.layout().decode(id);
    }

    /** Logs {@code cause} and omits it from the response, because it may name hosts, tables and users. */
    private ApiResponse handleGeneratorFailure(RuntimeException cause) {
        long nowNanos = System.nanoTime();
        long dueNanos = nextWarningNanos.get();
        if (nowNanos - dueNanos >= 0 && nextWarningNanos.compareAndSet(dueNanos, nowNanos + WARNING_INTERVAL_NANOS)) {
            LOG.log(Level.WARNING, "The id API is responding with status 503 because the generator failed.", cause);
        }
        return ApiResponse.ofProblem(
                HttpStatus.SERVICE_UNAVAILABLE,
                "This node cannot issue ids now. The cause is in its log. Retry, or send the request to another node.");
    }

    @Override
    public void close() {
        rateSampler.close();
    }
}
