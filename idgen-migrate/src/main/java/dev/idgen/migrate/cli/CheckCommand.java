package dev.idgen.migrate.cli;

import dev.idgen.migrate.Migration;
import dev.idgen.migrate.Report;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.ser.std.ToStringSerializer;

/** Prints the report as text or JSON. */
@Command(
        name = "check",
        description =
                "Shows what keeps each key from being ready. Changes nothing in the database. Exits with 1 unless every key is ready.")
final class CheckCommand extends Subcommand {
    @Option(names = "--json", description = "Print JSON. Ids are strings, because they exceed 2^53.")
    private boolean json;

    @Option(names = "--strict", description = "Also exit with 1 for a line that is marked with a question mark.")
    private boolean strict;

    @Option(
            names = "--verbose",
            description = "Also show ready keys, wide columns, and references that the data rules out.")
    private boolean verbose;

    @Option(
            names = "--write-references",
            paramLabel = "FILE",
            description = "Like --references, and create the file or append the new likely references to it.")
    private @Nullable Path decisionFile;

    @Override
    public Integer call() {
        Migration.Builder builder = createBuilder();
        Report report = (decisionFile == null ? builder : builder.writeReferences(decisionFile))
                .build()
                .check();
        if (json) {
            getOut().println(formatJson(report));
        } else {
            getOut().print(ReportFormatter.formatReport(report, verbose));
            if (decisionFile != null) {
                getOut().println(decisionFile
                        + " lists the likely references. Replace each undecided with accept or dismiss.");
            }
            getOut().flush();
        }
        return report.ready() && !(strict && report.needsReview()) ? 0 : 1;
    }

    private static String formatJson(Report report) {
        SimpleModule longsAsStrings = new SimpleModule()
                .addSerializer(Long.class, ToStringSerializer.instance)
                .addSerializer(long.class, ToStringSerializer.instance);
        return JsonMapper.builder()
                .addModule(longsAsStrings)
                .disable(MapperFeature.SORT_PROPERTIES_ALPHABETICALLY)
                .build()
                .writerWithDefaultPrettyPrinter()
                .writeValueAsString(report);
    }
}
