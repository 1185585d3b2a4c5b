package dev.idgen.migrate.cli;

import dev.idgen.IdLayout;
import dev.idgen.InvalidConfigurationException;
import dev.idgen.internal.util.GuardConstants;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "decode", description = "Prints the time, worker and sequence of ids. Needs no database.")
final class DecodeCommand extends Subcommand {
    @Parameters(
            paramLabel = "ID",
            arity = "1..*",
            split = "[,\\s]+",
            splitSynopsisLabel = ",",
            description = "Decimal ids.")
    private List<String> ids = new ArrayList<>();

    @Override
    public Integer call() {
        IdLayout layout = getMain().targetOptions.parseLayout();
        List<String> lines = ids.stream()
                .filter(id -> !id.isEmpty())
                .map(id -> describeId(layout, id))
                .toList();
        lines.forEach(getOut()::println);
        getOut().flush();
        return 0;
    }

    private static String describeId(IdLayout layout, String text) {
        try {
            long id = Long.parseLong(text.replace("\"", ""));
            IdLayout.Parts parts = layout.decode(id);
            boolean mayBeAutoIncrement = id < GuardConstants.LOW_IDS_END || id >= GuardConstants.CEILING_START;
            return "%d time=%s worker=%d datacenter=%d machine=%d sequence=%d"
                            .formatted(
                                    id,
                                    parts.time(),
                                    parts.worker(),
                                    parts.datacenter(),
                                    parts.machine(),
                                    parts.sequence())
                    + (layout.tenantBits() > 0 ? " tenant=" + parts.tenant() : "")
                    + (mayBeAutoIncrement ? " (probably an auto-increment id)" : "");
        } catch (IllegalArgumentException e) {
            throw new InvalidConfigurationException(
                    "'" + text + "' is not an id: ids are whole numbers from 0 to " + layout.lastIdAt(layout.end())
                            + ".",
                    "Give the id in decimal digits, and the application's --layout if it is not the default.",
                    e);
        }
    }
}
