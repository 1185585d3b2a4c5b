package dev.idgen.spring;

import dev.idgen.IdLayout;
import dev.idgen.spring.shop.Note;
import dev.idgen.spring.shop.NoteRepository;
import dev.idgen.testing.Server;
import dev.idgen.testing.TestDatabase;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** Starts Spring Boot applications on an empty database, which is H2 unless a test calls {@link #useServer}. */
abstract class AbstractApplicationTest {
    TestDatabase database = Server.H2.newDatabase();
    final Map<String, Object> environmentVariables = new HashMap<>();
    private final List<ConfigurableApplicationContext> contexts = new ArrayList<>();

    @AfterEach
    void closeResources() {
        contexts.forEach(ConfigurableApplicationContext::close);
        database.close();
    }

    void useServer(Server server) {
        TestDatabase newDatabase = server.newDatabase();
        database.close();
        database = newDatabase;
    }

    ConfigurableApplicationContext startApplication(Class<?> source, String... settings) {
        StandardEnvironment environment = new StandardEnvironment();
        String name = StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME;
        environment.getPropertySources().replace(name, new SystemEnvironmentPropertySource(name, environmentVariables));
        ConfigurableApplicationContext context = new SpringApplicationBuilder(source)
                .environment(environment)
                .registerShutdownHook(false)
                .properties("spring.datasource.url=" + database.url())
                .properties(database.server() == Server.H2 ? Map.of("spring.datasource.hikari.username", "") : Map.of())
                .run(Stream.of(settings).map(setting -> "--" + setting).toArray(String[]::new));
        contexts.add(context);
        return context;
    }

    static IdLayout.Parts saveNoteAndDecodeId(ConfigurableApplicationContext context) {
        return IdLayout.DEFAULT.decode(context.getBean(NoteRepository.class).save(new Note()).id);
    }

    long countHeldLeases() {
        return database.queryLong("SELECT COUNT(*) FROM idgen_lease WHERE owner <> ''");
    }

    boolean hasLeaseTable() {
        return database.queryStrings("SELECT table_name FROM information_schema.tables")
                .contains("IDGEN_LEASE");
    }
}
