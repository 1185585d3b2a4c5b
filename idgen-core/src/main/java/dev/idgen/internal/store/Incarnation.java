package dev.idgen.internal.store;

import static java.util.stream.Collectors.joining;

import dev.idgen.lease.LeaseRecord;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/**
 * The values that identify one copy of a store's data. A header stores them in its address, as {@code
 * incarnation:name=value;name=value}. That is a stored format.
 */
public record Incarnation(Map<String, String> values) {
    public static final Incarnation UNKNOWN = new Incarnation(Map.of());

    private static final String PREFIX = "incarnation:";

    /** A header from an earlier release has a network address, and therefore no values. */
    public static Incarnation fromHeader(LeaseRecord header) {
        if (!header.address().startsWith(PREFIX)) {
            return UNKNOWN;
        }
        Map<String, String> values = new HashMap<>();
        for (String entry : header.address().substring(PREFIX.length()).split(";", -1)) {
            String[] parts = entry.split("=", 2);
            if (parts.length == 2) {
                values.put(parts[0], parts[1]);
            }
        }
        return new Incarnation(values);
    }

    public String toAddress() {
        return new TreeMap<>(values)
                .entrySet().stream()
                        .map(entry -> entry.getKey() + "=" + entry.getValue())
                        .collect(joining(";", PREFIX, ""));
    }

    /** Compares only the names that both have, because users with different privileges can read different values. */
    public boolean differsFrom(Incarnation other) {
        return values.entrySet().stream()
                .anyMatch(
                        entry -> !entry.getValue().equals(other.values.getOrDefault(entry.getKey(), entry.getValue())));
    }

    /** Whether both have at least one name in common, and no different value. */
    public boolean matches(Incarnation other) {
        return !differsFrom(other) && values.keySet().stream().anyMatch(other.values::containsKey);
    }

    public Incarnation mergeWith(Incarnation other) {
        Map<String, String> merged = new HashMap<>(values);
        merged.putAll(other.values);
        return new Incarnation(merged);
    }
}
