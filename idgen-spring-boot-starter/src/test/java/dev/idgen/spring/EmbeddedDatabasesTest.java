package dev.idgen.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.IdLayout;
import dev.idgen.spring.shop.NoteRepository;
import dev.idgen.spring.shop.ShopApplication;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.ConfigurableApplicationContext;

class EmbeddedDatabasesTest extends AbstractApplicationTest {
    @BeforeAll
    static void redirectDerbyLog() {
        System.setProperty("derby.stream.error.file", "target/derby.log");
    }

    @ParameterizedTest
    @ValueSource(strings = {"jdbc:sqlite:%s/shop.db", "jdbc:derby:memory:%s;create=true", "jdbc:hsqldb:mem:%s"})
    void passesTheSchemaCheckAndStoresAnId(String urlTemplate, @TempDir Path directory) {
        try (ConfigurableApplicationContext context = startApplication(
                ShopApplication.class,
                "spring.datasource.url=" + urlTemplate.formatted(directory),
                "spring.datasource.hikari.username=sa",
                "spring.jpa.hibernate.ddl-auto=update")) {
            var parts = saveNoteAndDecodeId(context);

            assertThat(context.getBean(NoteRepository.class).findAll())
                    .singleElement()
                    .satisfies(
                            note -> assertThat(IdLayout.DEFAULT.decode(note.id)).isEqualTo(parts));
        }
    }
}
