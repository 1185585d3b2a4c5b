package dev.idgen.spring.json;

import dev.idgen.spring.fixtures.RunningApplication;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.springframework.boot.WebApplicationType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Compares the response time for 1,000 DTOs with ids as strings and as numbers, for scripts/benchmark-http-api. */
@RestController
class ResponseBenchmarkApplication {
    private static final int WARM_UP_PAIRS = 3000;
    private static final int MEASURED_PAIRS = 2000;

    public record Order(long id, Long customerId, String item, int quantity, long totalCents, boolean paid) {}

    private final List<Order> orders = LongStream.range(SurfacesController.ID, SurfacesController.ID + 1000)
            .mapToObj(id -> new Order(id, id - 5000, "Green tea, 250 g", 2, id % 10_000, true))
            .toList();

    @GetMapping("/orders")
    List<Order> getOrders() {
        return orders;
    }

    /** The argument is the web application type. */
    public static void main(String[] arguments) throws Exception {
        WebApplicationType webType = WebApplicationType.valueOf(arguments[0]);
        try (RunningApplication strings = new RunningApplication(webType, ResponseBenchmarkApplication.class);
                RunningApplication numbers = new RunningApplication(
                        webType, ResponseBenchmarkApplication.class, "idgen.json.large-longs-as-strings=false");
                HttpClient client = HttpClient.newBuilder()
                        .version(HttpClient.Version.HTTP_1_1)
                        .build()) {
            HttpRequest[] requests = {
                strings.newRequest("/orders").build(),
                numbers.newRequest("/orders").build()
            };
            long[][] nanos = new long[2][MEASURED_PAIRS];
            for (int pair = -WARM_UP_PAIRS; pair < MEASURED_PAIRS; pair++) {
                for (int side = 0; side < 2; side++) {
                    long start = System.nanoTime();
                    client.send(requests[side], HttpResponse.BodyHandlers.discarding());
                    nanos[side][Math.max(pair, 0)] = System.nanoTime() - start;
                }
            }
            Arrays.stream(nanos).forEach(Arrays::sort);
            double stringMicros = nanos[0][MEASURED_PAIRS / 2] / 1e3;
            double numberMicros = nanos[1][MEASURED_PAIRS / 2] / 1e3;
            System.out.printf(
                    "%s median: strings %.0f us, numbers %.0f us, ratio %.3f%n",
                    webType, stringMicros, numberMicros, stringMicros / numberMicros);
        }
    }
}
