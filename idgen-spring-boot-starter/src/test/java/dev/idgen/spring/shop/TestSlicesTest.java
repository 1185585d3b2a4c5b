package dev.idgen.spring.shop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.IdGenerator;
import dev.idgen.IdLayout;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.data.jpa.test.autoconfigure.DataJpaTest;
import org.springframework.boot.jdbc.test.autoconfigure.JdbcTest;
import org.springframework.jdbc.core.JdbcTemplate;

/** Tests that Spring Boot's database test slices include the generator. */
class TestSlicesTest {
    abstract static class AbstractSliceTest {
        @Autowired
        IdGenerator generator;

        @Autowired
        JdbcTemplate jdbcTemplate;

        void assertIdHasLeasedWorker(long id) {
            Integer leasedWorker =
                    jdbcTemplate.queryForObject("SELECT worker FROM idgen_lease WHERE owner <> ''", Integer.class);
            assertThat(IdLayout.DEFAULT.decode(id).worker()).isEqualTo(leasedWorker);
        }

        @Test
        void theInjectedGeneratorHasALease() {
            assertIdHasLeasedWorker(generator.nextId());
        }
    }

    @Nested
    @JdbcTest
    class JdbcSlice extends AbstractSliceTest {}

    @Nested
    @DataJpaTest
    class DataJpaSlice extends AbstractSliceTest {
        @Autowired
        NoteRepository notes;

        @Test
        void entitiesGetIdsFromTheGenerator() {
            assertIdHasLeasedWorker(notes.saveAndFlush(new Note()).id);
        }
    }
}
