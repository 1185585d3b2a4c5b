package example;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.IdGenerator;
import dev.idgen.IdLayout;
import example.Application.*;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.r2dbc.core.DatabaseClient;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

class LeaseTest {
    /** CONSUMER_OTHER_R2DBC_URLS adds the databases of other servers, separated by spaces. */
    static Stream<String> listUrls() {
        String urls = System.getenv("CONSUMER_R2DBC_URL") + " r2dbc:h2:mem:///lease?DB_CLOSE_DELAY=-1 "
                + System.getenv().getOrDefault("CONSUMER_OTHER_R2DBC_URLS", "");
        return Stream.of(urls.strip().split(" "));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("listUrls")
    void instancesLeaseDifferentWorkersAndReleaseThem(String url) {
        try (var first = startApplication(url)) {
            try (var second = startApplication(url)) {
                assertThat(generateWorker(first)).isNotEqualTo(generateWorker(second));
                assertThat(queryHeldWorkers(first)).containsExactlyInAnyOrder(generateWorker(first), generateWorker(second));
            }
            assertThat(queryHeldWorkers(first)).containsExactly(generateWorker(first));
            if (!url.startsWith("r2dbc:h2:")) { // Spring Data quotes the table's name, which H2 stores in upper case.
                NoteRepository notes = first.getBean(NoteRepository.class);
                assertThat(notes.existsById(notes.save(new Note("saved")).block().id).block()).isTrue();
            }
        }
    }

    @Test
    void segmentGeneratorStartsAboveTheMaximumOfAColumn() {
        try (var context = new SpringApplicationBuilder(Application.class)
                .run("--idgen.segment.enabled=true", "--idgen.segment.start-above=legacy_note.id", "--idgen.lease.namespace=segment-test")) {
            assertThat(context.getBean(IdGenerator.class).nextId()).isBetween(5001L, 1_000_000L);
        }
    }

    @Test
    void firstSaveOnTheDriversEventLoopAcquiresTheLease() {
        try (var context = new SpringApplicationBuilder(Application.class).run("--idgen.lease.acquire=on-first-use")) {
            assertThat(saveOnEventLoop(context).id).isGreaterThan(1L << 53);
        }
    }

    @Test
    void generatorIsNeverCalledOnAnEventLoop() {
        // Reactor's block() throws on an event loop.
        IdGenerator blockingGenerator =
                () -> Mono.delay(Duration.ofMillis(1)).thenReturn(System.nanoTime()).block();
        try (var context = new SpringApplicationBuilder(Application.class)
                .initializers((GenericApplicationContext initializing) ->
                        initializing.registerBean(IdGenerator.class, () -> blockingGenerator))
                .run()) {
            assertThat(saveOnEventLoop(context).id).isNotNull();
        }
    }

    private static Note saveOnEventLoop(ConfigurableApplicationContext context) {
        NoteRepository notes = context.getBean(NoteRepository.class);
        return notes.count()
                .doOnNext(_ -> assertThat(Schedulers.isInNonBlockingThread()).isTrue())
                .then(notes.save(new Note("event loop")))
                .block();
    }

    private static ConfigurableApplicationContext startApplication(String url) {
        return new SpringApplicationBuilder(Application.class)
                .run("--spring.r2dbc.url=" + url, "--idgen.lease.namespace=lease-test");
    }

    private static int generateWorker(ConfigurableApplicationContext context) {
        return IdLayout.DEFAULT.decode(context.getBean(IdGenerator.class).nextId()).worker();
    }

    private static List<Integer> queryHeldWorkers(ConfigurableApplicationContext context) {
        return context.getBean(DatabaseClient.class)
                .sql("SELECT worker FROM idgen_lease WHERE namespace = 'lease-test' AND worker >= 0 AND owner <> ''")
                .mapValue(Integer.class)
                .all()
                .collectList()
                .block();
    }
}
