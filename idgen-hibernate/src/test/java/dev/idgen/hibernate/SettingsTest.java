package dev.idgen.hibernate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.idgen.test.PredictableIds;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import org.hibernate.SessionFactory;
import org.junit.jupiter.api.Test;

class SettingsTest extends AbstractHibernateTest {
    @Entity(name = "item")
    static class Item {
        @Id
        @SnowflakeId
        Long id;
    }

    @Test
    void aDisabledUnitStartsWithoutALeaseAndRejectsInserts() {
        properties.put("idgen.enabled", "false");
        SessionFactory factory = buildFactory(Item.class);

        assertThat(collectMessages(catchThrowable(() -> persistEntity(factory, new Item()))))
                .contains("idgen.enabled is false");
        assertThat(database.queryStrings("SELECT table_name FROM information_schema.tables"))
                .contains("ITEM")
                .doesNotContain("IDGEN_LEASE");
    }

    @Test
    void aMisspeltNameFailsStartupWithAProvidedGeneratorToo() {
        properties.put(SnowflakeIntegrator.GENERATOR, new PredictableIds());
        properties.put("idgen.hibernat.batching", "full");

        assertThat(collectMessages(catchThrowable(() -> buildFactory(Item.class))))
                .contains("Rename it to idgen.hibernate.batching");
    }

    @Test
    void segmentsStartAboveANumberWith19Digits() {
        properties.put("idgen.segment.enabled", "true");
        properties.put("idgen.segment.start-above", "1000000000000000000");

        assertThat(persistEntity(buildFactory(Item.class), new Item()).id).isEqualTo(1_000_000_000_000_000_001L);
    }
}
