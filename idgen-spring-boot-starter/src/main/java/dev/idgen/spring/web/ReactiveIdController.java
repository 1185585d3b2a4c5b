package dev.idgen.spring.web;

import dev.idgen.internal.util.DaemonThreads;
import java.util.concurrent.Callable;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Conditional;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferFactory;
import org.springframework.core.io.buffer.DataBufferLimitException;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.core.io.buffer.NettyDataBufferFactory;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.http.server.reactive.ServerHttpResponseDecorator;
import org.springframework.stereotype.Controller;
import org.springframework.util.ClassUtils;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;
import reactor.netty.Connection;

/** Maps the HTTP API on WebFlux. Calls that may block on the clock, a renewal or an acquisition run off the event loop. */
@Controller
@RequestMapping(IdApi.BASE_PATH)
@Conditional(IdGenApiAutoConfiguration.OnApiEnabledCondition.class)
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
class ReactiveIdController implements AutoCloseable {
    private static final boolean NETTY_PRESENT =
            ClassUtils.isPresent("reactor.netty.Connection", ReactiveIdController.class.getClassLoader());
    private static final int THREAD_KEEP_ALIVE_SECONDS = 60;

    private final IdApi api;
    /** Health checks run on the shared scheduler, which requests that block during a store outage would exhaust. */
    private final Scheduler blockingScheduler = Schedulers.newBoundedElastic(
            Schedulers.DEFAULT_BOUNDED_ELASTIC_SIZE,
            Schedulers.DEFAULT_BOUNDED_ELASTIC_QUEUESIZE,
            DaemonThreads.newFactory("idgen-api"),
            THREAD_KEEP_ALIVE_SECONDS);

    ReactiveIdController(IdApi api) {
        this.api = api;
    }

    @GetMapping("/generate")
    Mono<Void> generateId(ServerHttpResponse response) {
        ApiResponse result = api.tryGenerateId();
        return result == null ? executeBlocking(api::generateId, response) : writeResponse(result, response);
    }

    @PostMapping("/generate/batch")
    Mono<Void> generateBatch(ServerHttpRequest request, ServerHttpResponse response) {
        return DataBufferUtils.join(request.getBody(), BatchRequests.MAX_BODY_BYTES)
                .map(ReactiveIdController::readAndRelease)
                .defaultIfEmpty(new byte[0])
                .flatMap(body -> executeBlocking(() -> api.generateBatch(body), response))
                .onErrorResume(
                        DataBufferLimitException.class,
                        _ -> writeResponse(
                                ApiResponse.ofBadRequest(BatchRequests.newBodyTooLongException()), response));
    }

    @GetMapping("/parse/{id}")
    Mono<Void> parseId(@PathVariable("id") String id, ServerHttpResponse response) {
        return writeResponse(api.parseId(id), response);
    }

    @GetMapping("/status")
    Mono<Void> getStatus(ServerHttpResponse response) {
        return writeResponse(api.getStatus(), response);
    }

    @GetMapping("/openapi.yaml")
    Mono<Void> getOpenApiDocument(ServerHttpResponse response) {
        return executeBlocking(api::readOpenApiDocument, response);
    }

    private static byte[] readAndRelease(DataBuffer buffer) {
        byte[] bytes = new byte[buffer.readableByteCount()];
        DataBufferUtils.release(buffer.read(bytes));
        return bytes;
    }

    private Mono<Void> executeBlocking(Callable<ApiResponse> call, ServerHttpResponse response) {
        return Mono.fromCallable(call)
                .subscribeOn(blockingScheduler)
                .publishOn(NETTY_PRESENT ? NettySupport.getEventLoop(response) : Schedulers.immediate())
                .flatMap(result -> writeResponse(result, response));
    }

    private static Mono<Void> writeResponse(ApiResponse result, ServerHttpResponse response) {
        response.setStatusCode(result.getStatus());
        result.writeHeaders(response.getHeaders()::set);
        DataBufferFactory buffers = response.bufferFactory();
        if (result.getChunkCount() == 1) {
            return response.writeWith(Mono.just(buffers.wrap(result.formatChunk(0))));
        }
        // Formats a chunk only after the previous one was sent. With writeWith, Reactor Netty would prefetch them all.
        return response.writeAndFlushWith(Flux.range(0, result.getChunkCount())
                .map(index -> Mono.fromSupplier(() -> buffers.wrap(result.formatChunk(index)))));
    }

    @Override
    public void close() {
        blockingScheduler.dispose();
    }

    /**
     * Reactor Netty can stop reading a keep-alive connection after a response was written from another thread, so
     * responses are written on the connection's event loop. A separate class, because Reactor Netty may be absent.
     */
    private static final class NettySupport {
        static Scheduler getEventLoop(ServerHttpResponse response) {
            // The buffer factory is checked first, because getNativeResponse throws for a mock response.
            return response.bufferFactory() instanceof NettyDataBufferFactory
                            && ServerHttpResponseDecorator.<Object>getNativeResponse(response)
                                    instanceof Connection connection
                    ? Schedulers.fromExecutor(connection.channel().eventLoop())
                    : Schedulers.immediate();
        }
    }
}
