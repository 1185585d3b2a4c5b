package dev.idgen.sample;

import dev.idgen.hibernate.SnowflakeId;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.Table;

@Entity
@Table(name = "order_lines")
class OrderLine {
    @Id
    @SnowflakeId
    private long id;

    @ManyToOne(optional = false)
    private Order order;

    private String item;
    private int quantity;

    OrderLine() {}

    OrderLine(Order order, String item, int quantity) {
        this.order = order;
        this.item = item;
        this.quantity = quantity;
    }

    long getId() {
        return id;
    }

    Order getOrder() {
        return order;
    }

    String getItem() {
        return item;
    }

    int getQuantity() {
        return quantity;
    }
}
