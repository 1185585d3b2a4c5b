package dev.idgen.migrate.cli;

import static java.util.Objects.requireNonNull;

import dev.idgen.migrate.Migration;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Gives a subcommand access to the shared options and to standard output. */
abstract class Subcommand implements Callable<Integer> {
    @Spec
    private @Nullable CommandSpec spec;

    final Main getMain() {
        return (Main) requireNonNull(spec).root().userObject();
    }

    Migration.Builder createBuilder() {
        return getMain().targetOptions.createBuilder(getMain().environment);
    }

    final PrintWriter getOut() {
        return requireNonNull(spec).commandLine().getOut();
    }
}
