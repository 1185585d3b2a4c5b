package dev.idgen.sample;

import dev.idgen.IdGenerator;
import dev.idgen.IdLayout;
import java.time.Instant;
import java.util.Objects;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Serves the id layout, which the page needs to split an id into its fields. */
@RestController
class LayoutController {
    record Layout(Instant epoch, int timeBits, int datacenterBits, int machineBits, int sequenceBits) {}

    private final IdLayout layout;

    LayoutController(IdGenerator generator) {
        this.layout = Objects.requireNonNullElse(generator.layout(), IdLayout.DEFAULT);
    }

    @GetMapping("/layout")
    Layout getLayout() {
        return new Layout(
                layout.epoch(),
                layout.timeBits(),
                layout.datacenterBits(),
                layout.machineBits(),
                layout.sequenceBits());
    }
}
