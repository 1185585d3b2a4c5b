package example;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jooq.impl.DSL.field;
import static org.jooq.impl.DSL.table;

import dev.idgen.IdGenerator;
import org.jooq.DSLContext;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Runs the examples of docs/sql-clients.md. */
@SpringBootTest
class SqlClientsTest {
    @Autowired
    IdGenerator generator;

    @Autowired
    JdbcClient jdbc;

    @Autowired
    DSLContext jooq;

    @Test
    void jdbcClientInsertsGeneratedId() {
        long id = generator.nextId();
        jdbc.sql("INSERT INTO jdbc_note (id, text) VALUES (?, ?)").params(id, "client").update();

        assertThat(queryText(id)).isEqualTo("client");
    }

    @Test
    void jooqInsertsGeneratedId() {
        long id = generator.nextId();
        jooq.insertInto(table("jdbc_note")).set(field("id", Long.class), id).set(field("text", String.class), "jooq").execute();

        assertThat(queryText(id)).isEqualTo("jooq");
    }

    private String queryText(long id) {
        return jdbc.sql("SELECT text FROM jdbc_note WHERE id = ?").param(id).query(String.class).single();
    }
}
