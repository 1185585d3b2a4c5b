package dev.idgen.forms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.fasterxml.uuid.UUIDType;
import com.fasterxml.uuid.impl.UUIDUtil;
import dev.idgen.IdLayout;
import dev.idgen.Layouts;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UuidV7Test {
    private final Random random = new Random(4);

    /** Users store these UUIDs, so the values must never change. After the prefix, the bits are random. */
    @ParameterizedTest
    @CsvSource({
        "0, 01941f29-7c00-7000-800d-0078bd944918, 01941f29-7c00-7000-800",
        "53814598558203905, 01971be9-da7b-72b0-8017-4c88051b84b1, 01971be9-da7b-72b0-801",
        "9223372036854775807, 03941f29-7bff-7fff-bfff-30df2ddf3883, 03941f29-7bff-7fff-bff"
    })
    void matchesKnownAnswers(long id, UUID storedUuid, String expectedPrefix) {
        assertThat(UuidV7.toId(storedUuid, IdLayout.DEFAULT)).isEqualTo(id);
        assertThat(UuidV7.of(id, IdLayout.DEFAULT).toString()).startsWith(expectedPrefix);
    }

    @Test
    void readsStoredUuidOfLayoutWithOtherTickAndWidths() {
        assertThat(UuidV7.toId(UUID.fromString("014fa663-c42c-7cac-8006-0d83c68aac93"), IdLayout.SONYFLAKE))
                .isEqualTo(53814598558203905L);
    }

    @Test
    void independentParserReadsVersionAndTimeForAnyLayout() {
        for (int round = 0; round < 2000; round++) {
            IdLayout layout = Layouts.createRandom(random);
            long id = random.nextLong(layout.lastIdAt(layout.end()));

            UUID uuid = UUIDUtil.uuid(UuidV7.of(id, layout).toString());

            assertThat(UUIDUtil.typeOf(uuid)).isEqualTo(UUIDType.TIME_BASED_EPOCH);
            assertThat(uuid.variant()).isEqualTo(2);
            assertThat(UUIDUtil.extractTimestamp(uuid))
                    .isEqualTo(layout.decode(id).time().toEpochMilli());
            assertThat(UuidV7.toId(uuid, layout)).isEqualTo(id);
            assertThat(UuidV7.of(id + 1, layout).toString()).isGreaterThan(uuid.toString());
        }
    }

    @Test
    void rejectsOtherUuidVersion() {
        assertThatIllegalArgumentException().isThrownBy(() -> UuidV7.toId(UUID.randomUUID(), IdLayout.DEFAULT));
    }
}
