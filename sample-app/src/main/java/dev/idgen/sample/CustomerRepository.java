package dev.idgen.sample;

import java.util.Optional;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.data.jpa.repository.JpaRepository;

interface CustomerRepository extends JpaRepository<Customer, Long> {
    Optional<Customer> findByName(String name);

    /**
     * Must be called outside a transaction. If a concurrent request inserts the same {@code name} first, its customer
     * is returned.
     */
    default Customer findOrCreate(String name) {
        try {
            return findByName(name).orElseGet(() -> save(new Customer(name)));
        } catch (DataIntegrityViolationException e) {
            return findByName(name).orElseThrow(() -> e);
        }
    }
}
