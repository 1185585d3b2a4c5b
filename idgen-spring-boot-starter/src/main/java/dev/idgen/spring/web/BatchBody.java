package dev.idgen.spring.web;

import dev.idgen.IdGenerator;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/**
 * The JSON body of a batch, which is formatted one chunk at a time while it is sent. All ids are generated first, so that
 * a failure of the generator is a status 503 and never a truncated body.
 */
final class BatchBody {
    private static final int IDS_PER_CHUNK = 2048;
    /** Up to 19 digits, two quotes and a comma. */
    private static final int MAX_CHARACTERS_PER_ID = 22;

    private static final String PREFIX = "{\"ids\":[";
    private static final String INFIX = "],\"ids_str\":[";

    private final List<IdRuns> groups = new ArrayList<>();
    private final int count;
    private final String suffix;
    private long digitCount;

    /** Generates {@code count} ids, and may block. */
    BatchBody(IdGenerator generator, int count) {
        this.count = count;
        for (int remaining = count; remaining > 0; remaining -= IDS_PER_CHUNK) {
            long[] ids = generator.nextIds(Math.min(remaining, IDS_PER_CHUNK));
            for (long id : ids) {
                digitCount += countCharacters(id);
            }
            groups.add(new IdRuns(ids));
        }
        suffix = "],\"count\":" + count + ",\"generated_at\":" + System.currentTimeMillis() + "}";
    }

    private static int countCharacters(long id) {
        int characterCount = id < 0 ? 2 : 1;
        for (long rest = id / 10; rest != 0; rest /= 10) {
            characterCount++;
        }
        return characterCount;
    }

    ApiResponse toResponse() {
        if (groups.size() == 1) {
            return ApiResponse.ofJson(formatChunk(0) + formatChunk(1));
        }
        long commaCount = 2L * (count - 1);
        long quoteCount = 2L * count;
        long length = PREFIX.length() + INFIX.length() + suffix.length() + 2 * digitCount + commaCount + quoteCount;
        return ApiResponse.ofJsonChunks(
                length, 2 * groups.size(), index -> formatChunk(index).getBytes(StandardCharsets.UTF_8));
    }

    /** The first half of the chunks is the array {@code ids}, and the second half is {@code ids_str}. */
    private String formatChunk(int chunkIndex) {
        boolean isQuoted = chunkIndex >= groups.size();
        int groupIndex = chunkIndex % groups.size();
        String quote = isQuoted ? "\"" : "";
        StringBuilder json = new StringBuilder(100 + MAX_CHARACTERS_PER_ID * Math.min(count, IDS_PER_CHUNK));
        if (groupIndex == 0) {
            json.append(isQuoted ? INFIX : PREFIX);
        }
        groups.get(groupIndex)
                .forEachId(id -> json.append(quote).append(id).append(quote).append(','));
        if (groupIndex == groups.size() - 1) {
            json.setLength(json.length() - 1);
            json.append(isQuoted ? suffix : "");
        }
        return json.toString();
    }
}
