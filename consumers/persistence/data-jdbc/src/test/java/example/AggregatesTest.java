package example;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.hibernate.SnowflakeId;
import example.Application.*;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.data.jdbc.test.autoconfigure.DataJdbcTest;
import org.springframework.boot.jdbc.test.autoconfigure.AutoConfigureTestDatabase;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.data.annotation.Id;
import org.springframework.data.jdbc.core.JdbcAggregateTemplate;
import org.springframework.data.relational.core.mapping.Table;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.util.ClassUtils;

@DataJdbcTest
@AutoConfigureTestDatabase(replace = AutoConfigureTestDatabase.Replace.NONE)
class AggregatesTest {
    @Table("jdbc_note")
    record ImportedNote(@Id @SnowflakeId(allowAssigned = true) Long id, String text) {}

    record IntegerNote(@Id @SnowflakeId Integer id) {}

    record EmptyIdNote(@Id @SnowflakeId String id) {}

    @Autowired
    NoteRepository notes;

    @Autowired
    InvoiceRepository invoices;

    @Autowired
    JdbcAggregateTemplate template;

    @Test
    void hibernateIsAbsent() {
        assertThat(ClassUtils.isPresent("org.hibernate.Session", null)).isFalse();
    }

    @Test
    void newEntityIsInsertedAndAuditedAndSavedEntityIsUpdated() {
        Note note = notes.save(new Note("first"));
        long id = note.id;
        note.text = "second";
        notes.save(note);

        assertThat(note.id).isEqualTo(id).isGreaterThan(1L << 53);
        assertThat(note.createdAt).isNotNull();
        assertThat(notes.findById(id).orElseThrow().text).isEqualTo("second");
    }

    @Test
    void saveAllAndInsertGenerateIncreasingIds() {
        List<Note> saved = notes.saveAll(List.of(new Note("a"), new Note("b")));
        List<Long> ids = List.of(saved.get(0).id, saved.get(1).id, template.insert(new Note("c")).id);

        assertThat(ids).isSorted();
        assertThat(notes.findAllById(ids)).hasSize(3);
    }

    @Test
    void childrenGetIdsAndKeepThemInAnUpdate() {
        Invoice saved = invoices.save(new Invoice(
                null, null, "", List.of(new Line(null, "a")), Set.of(new Tag(0, "t")), Map.of("p", new Payment())));
        List<Line> lines = List.of(saved.lines().getFirst(), new Line(null, "b"));
        Invoice updated = invoices.save(
                new Invoice(saved.id(), saved.publicId(), saved.code(), lines, saved.tags(), saved.payments()));
        Invoice loaded = invoices.findById(saved.id()).orElseThrow();

        assertThat(loaded.publicId().version()).isEqualTo(7);
        assertThat(loaded.code()).matches("[0-9]{18,19}");
        assertThat(loaded.lines()).isEqualTo(updated.lines()).hasSize(2).startsWith(saved.lines().getFirst());
        assertThat(loaded.tags()).isEqualTo(saved.tags()).allMatch(tag -> tag.id() > saved.id());
        assertThat(loaded.payments().get("p").id).isEqualTo(saved.payments().get("p").id);
    }

    @Test
    void kotlinDataClassIsInsertedAndUpdated() {
        Memo saved = template.save(new Memo(0, "first"));
        template.save(saved.copy(saved.getId(), "second"));

        assertThat(saved.getId()).isGreaterThan(1L << 53);
        assertThat(template.findById(saved.getId(), Memo.class).getText()).isEqualTo("second");
    }

    @Test
    void assignedIdIsRejectedUnlessAllowed() {
        Note note = new Note("assigned");
        note.id = 7L;

        assertThatThrownBy(() -> template.insert(note)).hasMessageContaining("Note.id is generated, but was already set to 7");
        assertThat(template.insert(new ImportedNote(7L, "kept")).id()).isEqualTo(7);
        assertThat(notes.existsById(7L)).isTrue();
    }

    @Test
    void unsuitableIdsAreRejected() {
        assertThatThrownBy(() -> template.save(new IntegerNote(null))).hasMessageContaining("cannot hold a 64-bit");
        assertThatThrownBy(() -> template.save(new EmptyIdNote(""))).hasMessageContaining("would update no row");
    }

    @Test
    @Transactional(propagation = Propagation.NOT_SUPPORTED)
    void entityIsNewAgainAfterRollback() {
        Note note = new Note("longer than the column permits");
        assertThatThrownBy(() -> notes.save(note)).isInstanceOf(DataIntegrityViolationException.class);
        note.text = "retry";

        assertThat(notes.existsById(notes.save(note).id)).isTrue();
    }
}
