package example;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.hibernate.SnowflakeId;
import java.util.List;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Mapper;
import org.apache.ibatis.annotations.Param;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.annotations.Update;
import org.apache.ibatis.session.ExecutorType;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactory;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.transaction.annotation.Transactional;

@SpringBootTest
@Transactional
class MapperTest {
    @SpringBootApplication
    static class Application {}

    abstract static class BaseEntity<K> {
        @SnowflakeId
        K id;
    }

    static class Note extends BaseEntity<Long> {}

    static class Topic extends BaseEntity<Long> {
        List<Note> notes = List.of(new Note(), new Note());
    }

    static class IntegerNote extends BaseEntity<Integer> {}

    static class ImportedNote {
        private long id;

        @SnowflakeId(allowAssigned = true)
        public long getId() {
            return id;
        }
    }

    record NoteRecord(@SnowflakeId Long id) {}

    @Mapper
    interface NoteMapper {
        @Insert("INSERT INTO mybatis_note (id) VALUES (#{id})")
        void insertOne(Object entity);

        @Insert("<script>INSERT INTO mybatis_note (id) VALUES"
                + " <foreach collection='notes' item='note' separator=','>(#{note.id})</foreach></script>")
        void insertAll(@Param("notes") List<Note> notes);

        @Insert("<script>INSERT INTO mybatis_note VALUES"
                + " <foreach collection='notes' item='note' separator=','>(#{note.id}, #{id})</foreach></script>")
        void insertChildren(Topic topic);

        @Update("UPDATE mybatis_note SET parent_id = 1 WHERE id = #{id}")
        int updateNote(Note note);

        @Select("SELECT id FROM mybatis_note ORDER BY id")
        List<Long> selectIds();
    }

    @Autowired
    NoteMapper mapper;

    @Autowired
    SqlSessionFactory factory;

    @Test
    void singleAndForeachInsertsSetInheritedField() {
        List<Note> notes = List.of(new Note(), new Note(), new Note());
        mapper.insertOne(notes.getFirst());
        mapper.insertAll(notes.subList(1, 3));

        assertThat(mapper.selectIds()).isEqualTo(notes.stream().map(note -> note.id).toList()).allMatch(id -> id > 1L << 53);
        assertThat(mapper.updateNote(notes.getFirst())).isOne();
        assertThat(mapper.updateNote(new Note())).isZero();
    }

    @Test
    void batchExecutorSetsIds() {
        List<Note> notes = List.of(new Note(), new Note());
        try (SqlSession session = factory.openSession(ExecutorType.BATCH)) {
            notes.forEach(session.getMapper(NoteMapper.class)::insertOne);
            session.flushStatements();
        }

        assertThat(mapper.selectIds()).containsExactly(notes.get(0).id, notes.get(1).id);
    }

    @Test
    void childrenOfSavedParentGetIds() {
        Topic topic = new Topic();
        mapper.insertOne(topic);
        assertThat(topic.notes.getFirst().id).isNull();
        mapper.insertChildren(topic);

        assertThat(mapper.selectIds()).containsExactly(topic.id, topic.notes.get(0).id, topic.notes.get(1).id);
    }

    @Test
    void assignedIdIsRejectedUnlessAllowed() {
        Note note = new Note();
        note.id = 7L;
        ImportedNote assigned = new ImportedNote();
        assigned.id = 7;
        ImportedNote unassigned = new ImportedNote();

        assertThatThrownBy(() -> mapper.insertOne(note)).rootCause().hasMessageContaining("was already set to 7");
        mapper.insertOne(assigned);
        mapper.insertOne(unassigned);
        assertThat(mapper.selectIds()).containsExactly(7L, unassigned.id);
    }

    @Test
    void unsuitableIdsAreRejected() {
        assertThatThrownBy(() -> mapper.insertOne(new IntegerNote())).rootCause().hasMessageContaining("cannot hold a 64-bit");
        assertThatThrownBy(() -> mapper.insertOne(new NoteRecord(null))).rootCause().hasMessageContaining("is read-only");
    }
}
