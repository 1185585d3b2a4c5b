package example;

import dev.idgen.hibernate.SnowflakeId;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.data.annotation.CreatedDate;
import org.springframework.data.annotation.Id;
import org.springframework.data.jdbc.repository.config.EnableJdbcAuditing;
import org.springframework.data.jdbc.repository.config.EnableJdbcRepositories;
import org.springframework.data.relational.core.mapping.Table;
import org.springframework.data.repository.ListCrudRepository;

@SpringBootApplication
@EnableJdbcAuditing
@EnableJdbcRepositories(considerNestedRepositories = true)
class Application {
    abstract static class BaseEntity {
        @Id
        @SnowflakeId
        Long id;
    }

    @Table("jdbc_note")
    static class Note extends BaseEntity {
        String text;

        @CreatedDate
        Instant createdAt;

        Note(String text) {
            this.text = text;
        }
    }

    record Invoice(
            @Id @SnowflakeId Long id,
            @SnowflakeId UUID publicId,
            @SnowflakeId String code,
            List<Line> lines,
            Set<Tag> tags,
            Map<String, Payment> payments) {}

    record Line(@Id @SnowflakeId Long id, String text) {}

    record Tag(@Id @SnowflakeId long id, String text) {}

    static class Payment extends BaseEntity {}

    interface NoteRepository extends ListCrudRepository<Note, Long> {}

    interface InvoiceRepository extends ListCrudRepository<Invoice, Long> {}
}
