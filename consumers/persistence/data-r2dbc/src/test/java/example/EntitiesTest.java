package example;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.hibernate.SnowflakeId;
import example.Application.*;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.data.r2dbc.test.autoconfigure.DataR2dbcTest;
import org.springframework.dao.DataAccessException;
import org.springframework.data.annotation.Id;
import org.springframework.data.annotation.Version;
import org.springframework.data.r2dbc.core.R2dbcEntityTemplate;
import org.springframework.data.relational.core.mapping.Table;
import org.springframework.transaction.ReactiveTransactionManager;
import org.springframework.transaction.reactive.TransactionalOperator;

@DataR2dbcTest
class EntitiesTest {
    @Table("r2dbc_note")
    record VersionedNote(@Id @SnowflakeId Long id, String text, @Version Long version) {}

    @Autowired
    NoteRepository notes;

    @Autowired
    R2dbcEntityTemplate template;

    @Test
    void newEntityIsInsertedAndSavedEntityIsUpdated() {
        Note note = notes.save(new Note("first")).block();
        long id = note.id;
        note.text = "second";
        notes.save(note).block();

        assertThat(note.id).isEqualTo(id).isGreaterThan(1L << 53);
        assertThat(notes.findById(id).block().text).isEqualTo("second");
    }

    @Test
    void saveAllAndInsertGenerateIdsForClassesRecordsAndKotlinDataClasses() {
        List<Note> saved = notes.saveAll(List.of(new Note("a"), new Note("b"))).collectList().block();
        List<Long> ids = List.of(
                saved.get(0).id,
                saved.get(1).id,
                template.insert(new VersionedNote(null, "c", null)).block().id(),
                template.insert(new Memo(0, "d")).block().getId());

        assertThat(ids).isSorted();
        assertThat(notes.findAllById(ids).count().block()).isEqualTo(4);
    }

    @Test
    void assignedIdOfNewEntityIsRejected() {
        assertThatThrownBy(template.insert(new VersionedNote(7L, "assigned", null))::block)
                .hasMessageContaining("VersionedNote.id is generated, but was already set to 7");
    }

    @Test
    void entityIsNewAgainAfterRollback(@Autowired ReactiveTransactionManager manager) {
        Note note = new Note("rolled back");
        TransactionalOperator.create(manager)
                .execute(transaction -> notes.save(note).doOnNext(_ -> transaction.setRollbackOnly()))
                .blockLast();

        assertThat(note.id).isNull();
    }

    @Test
    void entityIsNewAgainAfterFailedInsert() {
        Note note = new Note("longer than the column permits");
        assertThatThrownBy(notes.save(note)::block).isInstanceOf(DataAccessException.class);
        note.text = "retry";

        assertThat(notes.existsById(notes.save(note).block().id).block()).isTrue();
    }
}
