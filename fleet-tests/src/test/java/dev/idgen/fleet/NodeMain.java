package dev.idgen.fleet;

import com.zaxxer.hikari.util.DriverDataSource;
import dev.idgen.IdGenException;
import dev.idgen.SnowflakeGenerator;
import dev.idgen.config.IdGenSettings;
import dev.idgen.lease.TestContext;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/**
 * The main class of a {@link Node}. It reads one tab-separated command per line, prints one line in response, and exits
 * at the end of its input.
 */
final class NodeMain {
    static final String JDBC_URL = "jdbc.url";

    private final Map<String, LoadDriver> drivers = new HashMap<>();

    static void main() throws Exception {
        NodeMain node = new NodeMain();
        try {
            for (String line = IO.readln(); line != null; line = IO.readln()) {
                IO.println(node.executeCommand(List.of(line.split("\t"))));
            }
        } finally {
            // The drivers' threads would prevent the JVM from exiting.
            for (LoadDriver driver : node.drivers.values()) {
                driver.stop();
            }
        }
    }

    private String executeCommand(List<String> fields) throws Exception {
        String filePrefix = fields.get(1);
        switch (fields.getFirst()) {
            case "start" -> {
                return startGenerator(filePrefix, Integer.parseInt(fields.get(2)), fields.subList(3, fields.size()));
            }
            case "status" -> {
                return drivers.get(filePrefix).formatStatus();
            }
            case "clock" -> {
                return Long.toString(System.currentTimeMillis());
            }
            case "set-unthrottled" -> drivers.get(filePrefix).setUnthrottled(Boolean.parseBoolean(fields.get(2)));
            case "stop" -> drivers.remove(filePrefix).stop();
            default -> throw new IllegalArgumentException("Unknown command: " + fields);
        }
        return "ok";
    }

    /** Builds a generator from {@code settings} as the starter does. Returns "ok" or the error message. */
    private String startGenerator(String filePrefix, int idsPerSecond, List<String> settings) {
        TestContext context = new TestContext("none");
        settings.stream().map(pair -> pair.split("=", 2)).forEach(pair -> context.withSetting(pair[0], pair[1]));
        if (context.setting(JDBC_URL) != null) {
            context.withClient(new DriverDataSource(context.setting(JDBC_URL), null, new Properties(), null, null));
        }
        SnowflakeGenerator generator =
                (SnowflakeGenerator) IdGenSettings.read(context).newGenerator();
        try {
            generator.acquire();
        } catch (IdGenException e) {
            generator.close();
            return e.getMessage().replace('\n', ' ');
        }
        drivers.put(filePrefix, new LoadDriver(generator, filePrefix, idsPerSecond));
        return "ok";
    }
}
