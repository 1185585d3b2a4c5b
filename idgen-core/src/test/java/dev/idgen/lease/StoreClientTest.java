package dev.idgen.lease;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.IdGenException;
import dev.idgen.StoreFailureException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class StoreClientTest {
    private final AtomicInteger openCount = new AtomicInteger();
    private final List<Integer> closedClients = new ArrayList<>();
    private final StoreClient<Integer> client =
            StoreClient.owned("a server", openCount::incrementAndGet, closedClients::add);

    private void assertCallFails(Exception failure, Class<?> expectedType, String expectedMessage) {
        assertThatThrownBy(() -> client.call(number -> {
                    throw failure;
                }))
                .isExactlyInstanceOf(expectedType)
                .hasMessageContaining(expectedMessage);
    }

    @Test
    void opensLazilyAndReopensOnlyAfterUnexpectedException() {
        assertThat(openCount).hasValue(0);
        assertCallFails(new IdGenException("Forbidden.", "Grant access."), IdGenException.class, "Forbidden");
        assertThat(closedClients).isEmpty();

        assertCallFails(
                new IllegalStateException(new IOException("Connection reset")),
                StoreFailureException.class,
                "Connection reset");

        assertThat(closedClients).containsExactly(1);
        assertThat(client.<Integer>call(number -> number)).isEqualTo(2);
    }

    @Test
    void rejectsCallsAfterClose() {
        client.call(number -> number);
        client.close();

        assertThatThrownBy(() -> client.call(number -> number))
                .isInstanceOf(StoreFailureException.class)
                .hasMessageContaining("is closed");
        assertThat(closedClients).containsExactly(1);
    }
}
