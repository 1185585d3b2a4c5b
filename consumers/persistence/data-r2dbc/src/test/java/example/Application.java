package example;

import dev.idgen.hibernate.SnowflakeId;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.data.annotation.Id;
import org.springframework.data.r2dbc.repository.config.EnableR2dbcRepositories;
import org.springframework.data.relational.core.mapping.Table;
import org.springframework.data.repository.reactive.ReactiveCrudRepository;

@SpringBootApplication
@EnableR2dbcRepositories(considerNestedRepositories = true)
class Application {
    @Table("r2dbc_note")
    static class Note {
        @Id
        @SnowflakeId
        Long id;

        String text;

        Note(String text) {
            this.text = text;
        }
    }

    interface NoteRepository extends ReactiveCrudRepository<Note, Long> {}
}
