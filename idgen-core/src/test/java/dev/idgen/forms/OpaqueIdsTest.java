package dev.idgen.forms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.InvalidConfigurationException;
import dev.idgen.testing.Threads;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OpaqueIdsTest {
    private static final String OLD_KEY = "AAECAwQFBgcICQoLDA0ODw==";
    private static final String NEW_KEY = "ICEiIyQlJicoKSorLC0uLzAxMjM0NTY3ODk6Ozw9Pj8=";

    private final OpaqueIds opaque = new OpaqueIds(List.of(OLD_KEY));

    /** Tokens are stored in links, so the values must never change. The second one equals openssl enc -aes-128-ecb. */
    @ParameterizedTest
    @CsvSource(textBlock = """
            AAECAwQFBgcICQoLDA0ODw==, 0, Bp7rIzUqbV5uIVElil8QRg
            AAECAwQFBgcICQoLDA0ODw==, 53814598558203905, OOqkFp95R3rGd55BOqB47g
            AAECAwQFBgcICQoLDA0ODw==, 9223372036854775807, y5AcPWai9qa4GJEuKPNYgQ
            AAECAwQFBgcICQoLDA0ODxAREhMUFRYX, 0, ojrugWC6H-Mi6aErcFVSQA
            AAECAwQFBgcICQoLDA0ODxAREhMUFRYX, 53814598558203905, Py-kgJmesuPLVeQMS1cSTg
            AAECAwQFBgcICQoLDA0ODxAREhMUFRYX, 9223372036854775807, -vXmQVIuR9d6pNNr_adpGQ
            ICEiIyQlJicoKSorLC0uLzAxMjM0NTY3ODk6Ozw9Pj8=, 0, ipjy3pPpk078Po7MsS4AXA
            ICEiIyQlJicoKSorLC0uLzAxMjM0NTY3ODk6Ozw9Pj8=, 53814598558203905, wvn1474aoYi0GtGfKKWX1w
            ICEiIyQlJicoKSorLC0uLzAxMjM0NTY3ODk6Ozw9Pj8=, 9223372036854775807, afCUzSHlMd8hjdMMgIj_aw
            """)
    void matchesKnownAnswers(String key, long id, String token) {
        OpaqueIds codec = new OpaqueIds(List.of(key));

        assertThat(codec.encode(id)).isEqualTo(token);
        assertThat(codec.decode(token)).isEqualTo(id);
    }

    @Test
    void roundTripsConcurrentlyAndConsecutiveIdsShareNoPrefix() throws Exception {
        List<Long> ids = SampleIds.generate();

        assertThat(Threads.runConcurrently(
                        4,
                        thread -> ids.stream()
                                .map(opaque::encode)
                                .map(opaque::decode)
                                .toList()))
                .containsOnly(ids);
        assertThat(LongStream.range(0, 1000).mapToObj(id -> opaque.encode(id).substring(0, 8)))
                .doesNotHaveDuplicates();
    }

    @Test
    void rejectsTokenWithAnyCharacterChanged() {
        String token = opaque.encode(42);
        for (int index = 0; index < token.length(); index++) {
            for (char other = ' '; other < 127; other++) {
                String changed = token.substring(0, index) + other + token.substring(index + 1);
                if (!changed.equals(token)) {
                    assertThatIllegalArgumentException().isThrownBy(() -> opaque.decode(changed));
                }
            }
        }
        assertThatIllegalArgumentException().isThrownBy(() -> opaque.decode("42"));
    }

    @Test
    void decodesOldTokensAfterRotationUntilTheirKeyIsRemoved() {
        String old = opaque.encode(42);
        OpaqueIds rotated = new OpaqueIds(List.of(NEW_KEY, " " + OLD_KEY + "\n"));
        OpaqueIds dropped = new OpaqueIds(List.of(NEW_KEY));

        assertThat(rotated.decode(old)).isEqualTo(42);
        assertThat(dropped.decode(rotated.encode(42))).isEqualTo(42);
        assertThatIllegalArgumentException().isThrownBy(() -> dropped.decode(old));
    }

    @Test
    void rejectsMissingOrInvalidKeyWithoutRevealingIt() {
        assertThatThrownBy(() -> new OpaqueIds(List.of()))
                .isInstanceOf(InvalidConfigurationException.class)
                .hasMessageContaining("openssl rand");
        assertThatThrownBy(() -> new OpaqueIds(List.of(OLD_KEY, "hunter22")))
                .isInstanceOf(InvalidConfigurationException.class)
                .hasMessageContaining("Key 2 for opaque ids has 6 bytes")
                .hasMessageNotContaining("hunter");
        assertThatThrownBy(() -> new OpaqueIds(List.of("hunter2!")))
                .hasMessageNotContaining("hunter")
                .hasNoCause();
    }
}
