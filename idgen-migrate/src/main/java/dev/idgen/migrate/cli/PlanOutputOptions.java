package dev.idgen.migrate.cli;

import dev.idgen.IdGenException;
import dev.idgen.InvalidConfigurationException;
import dev.idgen.migrate.Plan;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that print a plan or write it as migration files. */
final class PlanOutputOptions {
    enum Format {
        TEXT,
        FLYWAY,
        LIQUIBASE
    }

    @Option(
            names = "--format",
            paramLabel = "text|flyway|liquibase",
            description = "Print the SQL as text, or write the next release as a migration file.")
    private @Nullable Format format;

    @Option(
            names = "--out",
            paramLabel = "DIRECTORY",
            description = "The directory for migration files. Default: the current directory.")
    private Path outputDirectory = Path.of(".");

    @Option(
            names = "--flyway-version",
            paramLabel = "N",
            description = "Default: one above the highest in the directory, and at least 2.")
    private @Nullable String version;

    boolean hasFormat() {
        return format != null;
    }

    void writePlan(Plan plan, boolean throughFinish, PrintWriter out) {
        if (version != null && !version.matches("\\d+([._]\\d+)*")) {
            throw new InvalidConfigurationException(
                    "--flyway-version is '" + version + "'.", "Give digits, such as 7 or 2.1.");
        }
        if (format == null || format == Format.TEXT) {
            out.print(plan);
            out.flush();
            return;
        }
        try {
            Files.createDirectories(outputDirectory);
            MigrationFileWriter writer = new MigrationFileWriter(outputDirectory, out);
            writer.writeFiles(
                    format == Format.FLYWAY
                            ? plan.flywayFiles(
                                    version != null ? version : writer.findNextFlywayVersion(), throughFinish)
                            : plan.liquibaseFiles(throughFinish));
        } catch (IOException e) {
            throw new IdGenException(
                    "Cannot write to " + outputDirectory + ": " + e, "Give --out a writable directory.", e);
        }
    }
}
