package dev.idgen.sample;

import java.util.List;
import java.util.stream.Collectors;

/**
 * An order in JSON. Ids are strings, because JavaScript would round them.
 *
 * @param item the items of all lines
 */
record OrderView(String id, String customer, String customerId, String item, List<Line> lines) {
    record Line(String id, String item, int quantity) {}

    static OrderView of(Order order) {
        List<Line> lines = order.getLines().stream()
                .map(line -> new Line(Long.toString(line.getId()), line.getItem(), line.getQuantity()))
                .toList();
        return new OrderView(
                Long.toString(order.getId()),
                order.getCustomer().getName(),
                Long.toString(order.getCustomer().getId()),
                lines.stream().map(Line::item).collect(Collectors.joining(", ")),
                lines);
    }
}
