package example;

import static org.assertj.core.api.Assertions.assertThat;

import com.baomidou.mybatisplus.annotation.TableId;
import com.baomidou.mybatisplus.annotation.TableName;
import com.baomidou.mybatisplus.core.mapper.BaseMapper;
import com.baomidou.mybatisplus.spring.MybatisSqlSessionFactoryBean;
import dev.idgen.IdGenerator;
import dev.idgen.hibernate.SnowflakeId;
import java.util.List;
import javax.sql.DataSource;
import org.apache.ibatis.annotations.Mapper;
import org.junit.jupiter.api.Test;
import org.mybatis.spring.annotation.MapperScan;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Bean;

@SpringBootTest
class BaseMapperTest {
    @SpringBootApplication
    @MapperScan(annotationClass = Mapper.class)
    static class Application {
        @Bean
        MybatisSqlSessionFactoryBean sqlSessionFactory(DataSource dataSource) {
            var factory = new MybatisSqlSessionFactoryBean();
            factory.setDataSource(dataSource);
            return factory;
        }
    }

    abstract static class BaseEntity {
        @TableId
        @SnowflakeId
        Long id;
    }

    @TableName("plus_note")
    static class Note extends BaseEntity {
        String text = "first";
    }

    @Mapper
    interface NoteMapper extends BaseMapper<Note> {}

    @Autowired
    NoteMapper mapper;

    @Autowired
    IdGenerator generator;

    @Test
    void singleAndBatchInsertsUseIdgenInsteadOfTheBuiltInGenerator() {
        List<Note> notes = List.of(new Note(), new Note(), new Note(), new Note());
        long lowerBound = generator.nextId();
        mapper.insert(notes.getFirst());
        mapper.insert(notes.subList(1, 3));
        mapper.insertOrUpdate(notes.getLast());
        long upperBound = generator.nextId();

        assertThat(mapper.selectByIds(notes.stream().map(note -> note.id).toList()))
                .hasSize(4)
                .allMatch(note -> note.id > lowerBound && note.id < upperBound);
    }

    @Test
    void insertOrUpdateUpdatesSavedEntity() {
        Note note = new Note();
        mapper.insert(note);
        long id = note.id;
        note.text = "second";
        mapper.insertOrUpdate(note);

        assertThat(mapper.selectById(id).text).isEqualTo("second");
    }
}
