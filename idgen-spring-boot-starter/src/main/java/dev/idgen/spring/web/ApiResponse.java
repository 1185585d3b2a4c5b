package dev.idgen.spring.web;

import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import org.springframework.boot.json.JsonWriter;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;

/** A serialized response. It bypasses the application's message converters and response advice. */
final class ApiResponse {
    private final HttpStatus status;
    private final String contentType;
    private final long contentLength;
    private final int chunkCount;
    private final IntFunction<byte[]> chunks;

    private ApiResponse(
            HttpStatus status, String contentType, long contentLength, int chunkCount, IntFunction<byte[]> chunks) {
        this.status = status;
        this.contentType = contentType;
        this.contentLength = contentLength;
        this.chunkCount = chunkCount;
        this.chunks = chunks;
    }

    private ApiResponse(HttpStatus status, String contentType, String body) {
        byte[] bytes = body.getBytes(StandardCharsets.UTF_8);
        this(status, contentType, bytes.length, 1, _ -> bytes);
    }

    /** Creates a response whose body is formatted on demand. {@code chunks} maps an index to that part of the body. */
    static ApiResponse ofJsonChunks(long contentLength, int chunkCount, IntFunction<byte[]> chunks) {
        return new ApiResponse(HttpStatus.OK, MediaType.APPLICATION_JSON_VALUE, contentLength, chunkCount, chunks);
    }

    static ApiResponse ofJson(String json) {
        return new ApiResponse(HttpStatus.OK, MediaType.APPLICATION_JSON_VALUE, json);
    }

    static ApiResponse ofYaml(String yaml) {
        return new ApiResponse(HttpStatus.OK, MediaType.APPLICATION_YAML_VALUE, yaml);
    }

    /** Creates an RFC 9457 problem detail. */
    static ApiResponse ofProblem(HttpStatus status, String detail) {
        Map<String, Object> problem = new LinkedHashMap<>();
        problem.put("type", "about:blank");
        problem.put("title", status.getReasonPhrase());
        problem.put("status", status.value());
        problem.put("detail", detail);
        return new ApiResponse(
                status,
                MediaType.APPLICATION_PROBLEM_JSON_VALUE,
                JsonWriter.standard().writeToString(problem));
    }

    static ApiResponse ofBadRequest(IllegalArgumentException cause) {
        return ofProblem(HttpStatus.BAD_REQUEST, String.valueOf(cause.getMessage()));
    }

    HttpStatus getStatus() {
        return status;
    }

    int getChunkCount() {
        return chunkCount;
    }

    byte[] formatChunk(int index) {
        return chunks.apply(index);
    }

    void writeHeaders(BiConsumer<String, String> headerSetter) {
        headerSetter.accept(HttpHeaders.CONTENT_TYPE, contentType);
        headerSetter.accept(HttpHeaders.CONTENT_LENGTH, Long.toString(contentLength));
        // A cached response would deliver the same id twice.
        headerSetter.accept(HttpHeaders.CACHE_CONTROL, "no-store");
        if (status == HttpStatus.SERVICE_UNAVAILABLE) {
            headerSetter.accept(HttpHeaders.RETRY_AFTER, "1");
        }
    }
}
