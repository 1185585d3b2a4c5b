package dev.idgen.sample;

import dev.idgen.hibernate.SnowflakeId;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

@Entity
@Table(name = "customers")
class Customer {
    @Id
    @SnowflakeId
    private long id;

    private String name;

    Customer() {}

    Customer(String name) {
        this.name = name;
    }

    long getId() {
        return id;
    }

    String getName() {
        return name;
    }
}
