package dev.idgen.lease;

import dev.idgen.StoreFailureException;
import java.util.HashMap;
import java.util.Map;

/**
 * Encodes a record as text, for stores that keep one value for each key: a line with the format's version, then a line
 * {@code name=value} for each field. Later releases may add lines, which this release ignores.
 */
public final class LeaseCodec {
    private static final String VERSION = "idgen-lease/1";

    private LeaseCodec() {}

    public static String encode(LeaseRecord record) {
        return VERSION
                + formatLine("namespace", record.namespace())
                + formatLine("worker", record.worker())
                + formatLine("token", record.token())
                + formatLine("owner", record.owner())
                + formatLine("floor", record.floor())
                + formatLine("ceiling", record.ceiling())
                + formatLine("fixed", record.fixed())
                + formatLine("layout", record.layout())
                + formatLine("host", record.host())
                + formatLine("address", record.address())
                + formatLine("acquired", record.acquiredAt())
                + formatLine("heartbeat", record.heartbeatAt());
    }

    private static String formatLine(String name, Object value) {
        return "\n" + name + "="
                + value.toString().replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r");
    }

    /**
     * Parses the output of {@link #encode}.
     *
     * @param location identifies the value in the store, for the error message
     * @throws StoreFailureException if the text is corrupt or has another version. It never counts as a free worker.
     */
    public static LeaseRecord decode(String text, String location) {
        try {
            if (!text.lines().findFirst().orElse("").equals(VERSION)) {
                throw new IllegalArgumentException("it does not start with " + VERSION);
            }
            Map<String, String> fields = new HashMap<>();
            text.lines()
                    .map(line -> line.split("=", 2))
                    .filter(parts -> parts.length == 2)
                    .forEach(parts -> fields.put(parts[0], parts[1]));
            return new LeaseRecord(
                    getField(fields, "namespace"),
                    Integer.parseInt(getField(fields, "worker")),
                    getField(fields, "token"),
                    getField(fields, "owner"),
                    Long.parseLong(getField(fields, "floor")),
                    Long.parseLong(getField(fields, "ceiling")),
                    Boolean.parseBoolean(getField(fields, "fixed")),
                    getField(fields, "layout"),
                    getField(fields, "host"),
                    getField(fields, "address"),
                    Long.parseLong(getField(fields, "acquired")),
                    Long.parseLong(getField(fields, "heartbeat")));
        } catch (IllegalArgumentException e) {
            throw new StoreFailureException(
                    location + " is not a lease record that this release can read: " + e.getMessage() + ".",
                    "Upgrade idgen if a later release wrote it. Otherwise repair it, or use another"
                            + " idgen.lease.namespace.",
                    e);
        }
    }

    private static String getField(Map<String, String> fields, String name) {
        String value = fields.get(name);
        if (value == null) {
            throw new IllegalArgumentException("the field " + name + " is missing");
        }
        return value.translateEscapes();
    }
}
