package dev.idgen.sample;

import dev.idgen.hibernate.SnowflakeId;
import jakarta.persistence.CascadeType;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import jakarta.persistence.OrderBy;
import jakarta.persistence.Table;
import java.util.ArrayList;
import java.util.List;

@Entity
@Table(name = "orders")
class Order {
    @Id
    @SnowflakeId
    private long id;

    @ManyToOne(optional = false)
    private Customer customer;

    @OneToMany(mappedBy = "order", cascade = CascadeType.ALL)
    @OrderBy("id")
    private List<OrderLine> lines = new ArrayList<>();

    Order() {}

    Order(Customer customer) {
        this.customer = customer;
    }

    void addLine(String item, int quantity) {
        lines.add(new OrderLine(this, item, quantity));
    }

    long getId() {
        return id;
    }

    Customer getCustomer() {
        return customer;
    }

    List<OrderLine> getLines() {
        return lines;
    }
}
