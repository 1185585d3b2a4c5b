package dev.idgen.sample;

import dev.idgen.IdGenerator;
import dev.idgen.IdLayout;
import jakarta.validation.Valid;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.Pattern;
import jakarta.validation.constraints.Size;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.ToLongBiFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.Limit;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

@RestController
@RequestMapping("/orders")
class OrderController {
    private static final String SINGLE_LINE_PATTERN = "\\P{Cntrl}*";
    private static final String SINGLE_LINE_MESSAGE = "must be one line of text";

    record NewOrder(
            @NotBlank @Size(max = 100) @Pattern(regexp = SINGLE_LINE_PATTERN, message = SINGLE_LINE_MESSAGE)
            String customer,

            @NotBlank @Size(max = 100) @Pattern(regexp = SINGLE_LINE_PATTERN, message = SINGLE_LINE_MESSAGE)
            String item,

            @Min(1) @Max(1000) @Nullable Integer quantity) {}

    private final CustomerRepository customers;
    private final OrderRepository orders;
    private final @Nullable IdLayout layout;

    OrderController(CustomerRepository customers, OrderRepository orders, IdGenerator generator) {
        this.layout = generator.layout();
        this.customers = customers;
        this.orders = orders;
    }

    @PostMapping
    ResponseEntity<OrderView> placeOrder(@Valid @RequestBody NewOrder request) {
        Order order = new Order(customers.findOrCreate(request.customer().strip()));
        order.addLine(request.item().strip(), Objects.requireNonNullElse(request.quantity(), 1));
        orders.save(order);
        return ResponseEntity.created(URI.create("/orders/" + order.getId())).body(OrderView.of(order));
    }

    @GetMapping("/{id}")
    @Transactional(readOnly = true)
    OrderView getOrder(@PathVariable long id) {
        return orders.findById(id)
                .map(OrderView::of)
                .orElseThrow(() -> new ResponseStatusException(HttpStatus.NOT_FOUND, "There is no order " + id + "."));
    }

    /**
     * Lists the orders placed between {@code from} and {@code to}, newest first. If there are more than {@code size},
     * the Link header has the URL of the next page.
     */
    @GetMapping
    @Transactional(readOnly = true)
    ResponseEntity<List<OrderView>> listOrders(
            @RequestParam(defaultValue = "" + Long.MAX_VALUE) @Min(0) long before,
            @RequestParam @Nullable Instant from,
            @RequestParam @Nullable Instant to,
            @RequestParam(defaultValue = "20") @Min(1) @Max(1000) int size) {
        long minId = from == null ? 0 : convertTimeToId(IdLayout::firstIdAt, from);
        long maxId = Math.min(before - 1, to == null ? Long.MAX_VALUE : convertTimeToId(IdLayout::lastIdAt, to));
        List<Order> matches = orders.findByIdBetweenOrderByIdDesc(minId, maxId, Limit.of(size + 1));
        ResponseEntity.BodyBuilder response = ResponseEntity.ok();
        if (matches.size() > size) {
            response.header(
                    HttpHeaders.LINK,
                    "</orders?before=" + matches.get(size - 1).getId() + "&size=" + size
                            + (from == null ? "" : "&from=" + from) + ">; rel=\"next\"");
        }
        return response.body(matches.stream().limit(size).map(OrderView::of).toList());
    }

    private long convertTimeToId(ToLongBiFunction<IdLayout, Instant> conversion, Instant time) {
        if (layout == null) {
            throw new ResponseStatusException(
                    HttpStatus.BAD_REQUEST,
                    "from and to need ids with a timestamp, but idgen.segment.enabled is true.");
        }
        try {
            return conversion.applyAsLong(layout, time);
        } catch (IllegalArgumentException e) {
            throw new ResponseStatusException(HttpStatus.BAD_REQUEST, e.getMessage(), e);
        }
    }
}
