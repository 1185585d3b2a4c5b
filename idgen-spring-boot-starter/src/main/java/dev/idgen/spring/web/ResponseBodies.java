package dev.idgen.spring.web;

import dev.idgen.IdLayout;
import dev.idgen.spring.internal.ClockStatus;
import dev.idgen.spring.internal.DisplayText;
import dev.idgen.spring.internal.Worker;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Formats the JSON bodies that openapi.yaml specifies. They use no mapper, so that the application's JSON settings cannot
 * change them. No value needs escaping: each is a number, a timestamp or a constant.
 *
 * <p>{@code parts} is null if the generator's ids have no fields.
 */
final class ResponseBodies {
    private static final DateTimeFormatter ISO_MILLIS = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private ResponseBodies() {}

    static String formatGeneratedId(long id, IdLayout.@Nullable Parts parts) {
        return "{\"id\":" + id + ",\"id_str\":\"" + id + "\",\"id_hex\":\""
                + HexFormat.of().toHexDigits(id) + "\",\"timestamp\":" + getEpochMillis(parts)
                + formatWorkerAndSequence(parts) + "}";
    }

    static String formatParsedId(long id, IdLayout.@Nullable Parts parts) {
        String isoTimestamp = parts == null ? null : '"' + ISO_MILLIS.format(parts.time()) + '"';
        return "{\"id\":" + id + ",\"id_str\":\"" + id + "\",\"timestamp_ms\":" + getEpochMillis(parts)
                + ",\"timestamp_iso\":" + isoTimestamp + formatWorkerAndSequence(parts) + "}";
    }

    static String formatStatus(
            @Nullable Worker worker, long totalCount, long lastSecondCount, ClockStatus clock, long uptimeSeconds) {
        return "{\"datacenter_id\":" + (worker == null ? null : worker.datacenter())
                + ",\"machine_id\":" + (worker == null ? null : worker.machine())
                + ",\"ids_generated_total\":" + totalCount
                + ",\"ids_generated_last_sec\":" + lastSecondCount
                + ",\"clock_status\":\"" + DisplayText.formatConstant(clock)
                + "\",\"uptime_seconds\":" + uptimeSeconds + "}";
    }

    private static @Nullable Long getEpochMillis(IdLayout.@Nullable Parts parts) {
        return parts == null ? null : parts.time().toEpochMilli();
    }

    private static String formatWorkerAndSequence(IdLayout.@Nullable Parts parts) {
        return parts == null
                ? ",\"datacenter_id\":null,\"machine_id\":null,\"sequence\":null"
                : ",\"datacenter_id\":" + parts.datacenter() + ",\"machine_id\":" + parts.machine() + ",\"sequence\":"
                        + parts.sequence();
    }
}
