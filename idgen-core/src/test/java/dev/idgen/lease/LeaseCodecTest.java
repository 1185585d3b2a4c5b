package dev.idgen.lease;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.StoreFailureException;
import org.junit.jupiter.api.Test;

class LeaseCodecTest {
    private static final LeaseRecord RECORD =
            new LeaseRecord("shop", 7, "t", "", -1, 20, true, "time=41 sequence=12", "Zoë\\n\r\nfloor=9", "::1", 3, 4);

    /** Stores contain this text. Every later release must read it. */
    private static final String VERSION_1 = """
            idgen-lease/1
            namespace=shop
            worker=7
            token=t
            owner=
            floor=-1
            ceiling=20
            fixed=true
            layout=time=41 sequence=12
            host=Zoë\\\\n\\r\\nfloor=9
            address=::1
            acquired=3
            heartbeat=4""";

    @Test
    void writesAndReadsVersionOne() {
        assertThat(LeaseCodec.encode(RECORD)).isEqualTo(VERSION_1);
        assertThat(LeaseCodec.decode(VERSION_1, "Key 7")).isEqualTo(RECORD);
    }

    @Test
    void ignoresUnknownFieldsAndCrLfLineEndings() {
        String extendedText = (VERSION_1 + "\nzone=b\n\n").replace("\n", "\r\n");

        assertThat(LeaseCodec.decode(extendedText, "Key 7")).isEqualTo(RECORD);
    }

    @Test
    void rejectsUnknownVersionAndCorruptText() {
        assertThatThrownBy(() -> LeaseCodec.decode(VERSION_1.replace("/1", "/12"), "Key 7"))
                .isInstanceOf(StoreFailureException.class)
                .hasMessageContainingAll("Key 7", "idgen-lease/1", "Upgrade");
        assertThatThrownBy(() -> LeaseCodec.decode(VERSION_1.replace("ceiling=20\n", ""), "Key 7"))
                .isInstanceOf(StoreFailureException.class)
                .hasMessageContaining("the field ceiling is missing");
        assertThatThrownBy(() -> LeaseCodec.decode(VERSION_1.replace("=20", "=soon"), "Key 7"))
                .isInstanceOf(StoreFailureException.class)
                .hasMessageContainingAll("Key 7", "soon");
    }
}
