package dev.idgen.sample;

import static dev.idgen.sample.ShopProcess.parseJson;
import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.IdLayout;
import dev.idgen.testing.Conditions;
import dev.idgen.testing.Server;
import dev.idgen.testing.TestDatabase;
import dev.idgen.testing.Threads;
import java.io.UncheckedIOException;
import java.net.http.HttpResponse;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ReplicasIT {
    private static final int ORDER_COUNT = Integer.getInteger("sample.orders", 2000);

    private final Queue<Long> acknowledgedIds = new ConcurrentLinkedQueue<>();

    private void placeOrder(ShopProcess shop, int orderIndex) {
        HttpResponse<String> response = shop.placeOrder("Customer " + orderIndex % 500);
        assertThat(response.statusCode()).as(response.body()).isEqualTo(201);
        acknowledgedIds.add(parseJson(response).get("id").asLong());
    }

    @Test
    void threeReplicasAcceptEveryOrderWhileAFourthIsKilledAndRestarted() throws Exception {
        try (TestDatabase database = Server.POSTGRESQL.newDatabase()) {
            String urlOption = "--spring.datasource.url=" + database.url();
            try (ShopProcess first = new ShopProcess(urlOption);
                    ShopProcess second = new ShopProcess(urlOption);
                    ShopProcess third = new ShopProcess(urlOption);
                    ShopProcess fourth = new ShopProcess(urlOption)) {
                List<ShopProcess> stableReplicas = List.of(first, second, third);
                List.of(first, second, third, fourth).forEach(ShopProcess::getBaseUrl);
                AtomicInteger orderCounter = new AtomicInteger();
                AtomicBoolean restarted = new AtomicBoolean();

                Threads.runConcurrently(4, threadIndex -> {
                    if (threadIndex == 3) {
                        try {
                            killUnderLoadAndRestart(fourth, urlOption);
                        } finally {
                            restarted.set(true);
                        }
                    }
                    while (orderCounter.get() < ORDER_COUNT || !restarted.get()) {
                        int orderIndex = orderCounter.getAndIncrement();
                        placeOrder(stableReplicas.get(orderIndex % 3), orderIndex);
                    }
                    return threadIndex;
                });
                IO.println(orderCounter + " orders on three replicas, " + acknowledgedIds.size() + " in all");
            }

            assertThat(acknowledgedIds.stream().distinct().count()).isEqualTo(acknowledgedIds.size());
            assertThat(acknowledgedIds.stream()
                            .map(id -> IdLayout.DEFAULT.decode(id).worker())
                            .distinct())
                    .hasSize(5);
            List<Long> storedIds = database.queryStrings("SELECT id FROM orders").stream()
                    .map(Long::valueOf)
                    .toList();
            assertThat(new HashSet<>(storedIds).containsAll(acknowledgedIds)).isTrue();
        }
    }

    private void killUnderLoadAndRestart(ShopProcess shop, String urlOption) {
        AtomicInteger orderCounter = new AtomicInteger();
        CompletableFuture<Void> load = CompletableFuture.runAsync(() -> {
            try {
                while (true) {
                    placeOrder(shop, orderCounter.getAndIncrement());
                }
            } catch (UncheckedIOException _) {
                // SIGKILL aborts the in-flight request.
            }
        });
        Conditions.waitUntil(() -> orderCounter.get() > 100 || load.isDone());
        shop.kill();
        load.join();
        try (ShopProcess restarted = new ShopProcess(urlOption)) {
            for (int i = 0; i < 100; i++) {
                placeOrder(restarted, i);
            }
        }
    }
}
