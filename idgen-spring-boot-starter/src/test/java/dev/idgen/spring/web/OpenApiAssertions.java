package dev.idgen.spring.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.jayway.jsonpath.DocumentContext;
import com.jayway.jsonpath.JsonPath;
import com.networknt.schema.InputFormat;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.net.http.HttpResponse;
import java.util.Locale;
import java.util.Map;
import org.yaml.snakeyaml.Yaml;

/** Validates responses against the shipped OpenAPI document. */
final class OpenApiAssertions {
    private static final Map<String, Object> DOCUMENT =
            new Yaml().load(IdApi.class.getClassLoader().getResourceAsStream(IdApi.OPENAPI_RESOURCE));
    private static final SchemaRegistry SCHEMAS = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);

    private OpenApiAssertions() {}

    /** Asserts the status, the headers and the exact set of fields that the document specifies, and returns the body. */
    static DocumentContext assertMatchesOpenApi(int expectedStatus, HttpResponse<String> response) {
        assertThat(response.statusCode()).as(response.body()).isEqualTo(expectedStatus);
        String path = response.uri().getRawPath().replaceAll("/parse/.*", "/parse/{id}");
        String method = response.request().method().toLowerCase(Locale.ROOT);
        Map<String, Object> responseSpec = getNode(DOCUMENT, "paths", path, method, "responses", "" + expectedStatus);
        if (responseSpec.containsKey("headers")) {
            for (String name : getNode(responseSpec, "headers").keySet()) {
                Map<String, Object> schema = getNode(responseSpec, "headers", name, "schema");
                assertThat(response.headers().allValues(name))
                        .singleElement()
                        .asString()
                        .matches((String) schema.getOrDefault("const", schema.get("pattern")));
            }
        }
        String type = response.headers().firstValue("Content-Type").orElseThrow();
        Map<String, Object> content = getNode(responseSpec, "content", type);
        Object reference = ((Map<?, ?>) content.get("schema")).get("$ref");
        assertThat(SCHEMAS.getSchema(SchemaLocation.of("classpath:" + IdApi.OPENAPI_RESOURCE + reference))
                        .validate(response.body(), InputFormat.JSON))
                .isEmpty();
        DocumentContext body = JsonPath.parse(response.body());
        assertThat(body.<Map<String, Object>>read("$").keySet())
                .isEqualTo(getNode(content, "schema", "properties").keySet());
        return body;
    }

    /** Returns the node at {@code keys}, resolving each {@code $ref}. */
    private static Map<String, Object> getNode(Map<String, Object> start, String... keys) {
        Map<String, Object> node = start;
        for (String key : keys) {
            assertThat(node).containsKey(key);
            node = JsonPath.read(node, "$['" + key + "']");
            if (node.get("$ref") instanceof String reference) {
                node = getNode(DOCUMENT, reference.substring("#/".length()).split("/"));
            }
        }
        return node;
    }
}
