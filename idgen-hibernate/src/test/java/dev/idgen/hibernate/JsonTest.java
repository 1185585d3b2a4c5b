package dev.idgen.hibernate;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.json.JsonMapper;

class JsonTest {
    /** Odd and above 2^53, so a double cannot hold it. */
    private static final long ID = 53814598558203905L;

    private final ObjectMapper jackson2 = new ObjectMapper();
    private final JsonMapper jackson3 = new JsonMapper();

    public static class Invoice {
        @SnowflakeId
        private Long id = ID;

        @SnowflakeId
        public long reference = ID;

        public Long total = 1200L;

        public Long getId() {
            return id;
        }

        public void setId(Long id) {
            this.id = id;
        }
    }

    @Test
    void idsAreStringsAndOtherLongsStayNumbers() throws Exception {
        for (String json :
                new String[] {jackson2.writeValueAsString(new Invoice()), jackson3.writeValueAsString(new Invoice())}) {
            assertThat(json).contains("\"id\":\"" + ID + "\"", "\"reference\":\"" + ID + "\"", "\"total\":1200");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"\"53814598558203907\"", "53814598558203907"})
    void idsAreReadFromAStringOrANumber(String value) throws Exception {
        String json = "{\"id\":" + value + ",\"reference\":" + value + "}";

        for (Invoice invoice :
                new Invoice[] {jackson2.readValue(json, Invoice.class), jackson3.readValue(json, Invoice.class)}) {
            assertThat(invoice.getId()).isEqualTo(invoice.reference).isEqualTo(ID + 2);
        }
    }
}
