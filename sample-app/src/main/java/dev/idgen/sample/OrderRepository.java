package dev.idgen.sample;

import java.util.List;
import org.springframework.data.domain.Limit;
import org.springframework.data.jpa.repository.JpaRepository;

interface OrderRepository extends JpaRepository<Order, Long> {
    /**
     * Snowflake ids sort by time and above all auto-increment keys, so the primary key index also serves queries by
     * time range.
     */
    List<Order> findByIdBetweenOrderByIdDesc(long minId, long maxId, Limit limit);
}
