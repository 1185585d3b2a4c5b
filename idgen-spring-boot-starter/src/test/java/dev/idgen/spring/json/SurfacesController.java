package dev.idgen.spring.json;

import com.fasterxml.jackson.annotation.JsonIdentityInfo;
import com.fasterxml.jackson.annotation.JsonIdentityReference;
import com.fasterxml.jackson.annotation.JsonView;
import com.fasterxml.jackson.annotation.ObjectIdGenerators;
import dev.idgen.hibernate.SnowflakeId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.data.projection.SpelAwareProxyProjectionFactory;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.publisher.Flux;

/** Returns {@link #ID} in every form in which an application can send it. */
@RestController
class SurfacesController {
    /** Odd, so JavaScript cannot represent it as a number. */
    static final long ID = 53814598558203905L;

    public record Order(long customerId) {}

    public interface Projection {
        Long getId();
    }

    public static class Dto {
        public Long parentId = ID;
    }

    @JsonIdentityInfo(generator = ObjectIdGenerators.PropertyGenerator.class, property = "id")
    @JsonIdentityReference(alwaysAsId = true)
    public static class Reference {
        @SnowflakeId
        public Long id = ID;
    }

    public record Viewed(
            @JsonView(Order.class) long id,
            @JsonView(Dto.class) String secret) {}

    @GetMapping("/surfaces")
    Map<String, Object> getSurfaces() {
        Map<String, Object> surfaces = new LinkedHashMap<>();
        surfaces.put("dto", new Dto());
        surfaces.put("record", new Order(ID));
        surfaces.put(
                "projection",
                new SpelAwareProxyProjectionFactory().createProjection(Projection.class, Map.of("id", ID)));
        surfaces.put("list", List.of(ID));
        surfaces.put("array", new long[] {ID});
        surfaces.put("boxed", new Long[] {ID});
        surfaces.put("map", Map.of("key", ID));
        surfaces.put("optional", Optional.of(ID));
        surfaces.put("atomic", new AtomicLong(ID));
        surfaces.put("reference", new Reference());
        return surfaces;
    }

    @GetMapping("/bare")
    long getBareId() {
        return ID;
    }

    @GetMapping("/numbers")
    List<Long> getNumbers() {
        return List.of(7L, Long.MAX_VALUE, 8_000_000_000_000_000_001L, 9_000_000_000_000_000_001L, ID);
    }

    @GetMapping("/view")
    @JsonView(Order.class)
    Viewed getView() {
        return new Viewed(ID, "hidden");
    }

    @GetMapping("/entity")
    ResponseEntity<Order> getEntity() {
        return ResponseEntity.ok(new Order(ID));
    }

    @PutMapping(path = "/entity", produces = MediaType.TEXT_PLAIN_VALUE)
    String putEntity(@RequestBody Order order) {
        return Long.toString(order.customerId());
    }

    @PutMapping(path = "/echo", produces = MediaType.TEXT_PLAIN_VALUE)
    String echoBody(@RequestBody String body) {
        return body;
    }

    @GetMapping(path = "/flux", produces = MediaType.APPLICATION_JSON_VALUE)
    Flux<Order> getFlux() {
        return Flux.just(new Order(ID));
    }

    @GetMapping(path = "/events", produces = MediaType.TEXT_EVENT_STREAM_VALUE)
    Flux<Order> getEvents() {
        return Flux.just(new Order(ID));
    }

    @GetMapping("/failure")
    void throwException() {
        throw new ArithmeticException();
    }

    @ExceptionHandler(ArithmeticException.class)
    Order handleException() {
        return new Order(ID);
    }

    @Bean
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
    RouterFunction<ServerResponse> reactiveRoute() {
        return RouterFunctions.route()
                .GET("/route", _ -> ServerResponse.ok().bodyValue(new Order(ID)))
                .build();
    }

    @Bean
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    org.springframework.web.servlet.function.RouterFunction<?> servletRoute() {
        return org.springframework.web.servlet.function.RouterFunctions.route()
                .GET(
                        "/route",
                        _ -> org.springframework.web.servlet.function.ServerResponse.ok()
                                .body(new Order(ID)))
                .build();
    }
}
