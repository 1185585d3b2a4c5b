package dev.idgen.test;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PredictableIdsTest {
    @Test
    void startsAtIdThatDoubleCannotRepresent() {
        long[] ids = new PredictableIds().nextIds(2);

        assertThat(ids).containsExactly(132271570944000001L, 132271570944000002L);
        assertThat((long) (double) ids[0]).isNotEqualTo(ids[0]);
    }

    @Test
    void countsFromAGivenId() {
        assertThat(new PredictableIds(7).nextIds(2)).containsExactly(7, 8);
    }
}
