package dev.idgen.migrate.cli;

import dev.idgen.IdGenException;
import dev.idgen.internal.util.Durations;
import dev.idgen.internal.util.Passwords;
import dev.idgen.migrate.ClientEffect;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;

/** The entry point of the command line. */
@Command(
        name = "idgen-migrate",
        description = "Migrates live tables from auto-increment to Snowflake ids. Existing rows keep their ids.",
        footer = "%nSteps: 1 check, 2 release with Long ids, 3 widen, 4 guard, 5 roll out @SnowflakeId, 6 finish.%n"
                + "Exit status: 0 success, 1 not ready (check), 2 usage error or failure.",
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        usageHelpWidth = 110,
        sortOptions = false,
        scope = ScopeType.INHERIT,
        subcommands = {
            CheckCommand.class,
            PlanCommand.class,
            ChangeCommand.Widen.class,
            ChangeCommand.Guard.class,
            ChangeCommand.Finish.class,
            ChangeCommand.Rollback.class,
            SqlIdsCommand.class,
            DecodeCommand.class,
            ChangeCommand.Abort.class,
            ControlCommand.Status.class,
            ControlCommand.Pause.class,
            ControlCommand.Resume.class,
            ControlCommand.SetLimits.class,
            ControlCommand.Swap.class
        })
public final class Main {
    private static final int EXIT_FAILURE = 2;

    /** A strong reference, because an unreferenced logger is garbage collected and loses its level. */
    private static final Logger POSTGRESQL_LOG = Logger.getLogger("org.postgresql");

    @Mixin
    final TargetOptions targetOptions = new TargetOptions();

    final Map<String, String> environment;

    private Main(Map<String, String> environment) {
        this.environment = environment;
    }

    public static void main(String[] arguments) {
        // The MariaDB driver would print every error, including those that are expected and handled.
        System.setProperty("mariadb.logging.disable", "true");
        // The PostgreSQL driver would log a URL that it cannot parse, including its password.
        POSTGRESQL_LOG.setLevel(Level.OFF);
        System.exit(commandLine(System.getenv()).execute(arguments));
    }

    static CommandLine commandLine(Map<String, String> environment) {
        return new CommandLine(new Main(environment))
                .registerConverter(Duration.class, Main::parseDuration)
                .registerConverter(ClientEffect.class, Main::parseClientEffect)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExitCodeExceptionMapper(_ -> EXIT_FAILURE)
                .setParameterExceptionHandler((failure, _) -> handleUsageError(failure))
                .setExecutionExceptionHandler((failure, command, _) -> {
                    if (!(failure instanceof IdGenException exception)) {
                        throw failure;
                    }
                    command.getErr()
                            .println(Passwords.redact(exception.problem().strip() + "\n" + exception.remedy()));
                    return EXIT_FAILURE;
                });
    }

    private static int handleUsageError(ParameterException failure) {
        CommandSpec command = failure.getCommandLine().getCommandSpec();
        PrintWriter err = failure.getCommandLine().getErr();
        String message = String.valueOf(failure.getMessage());
        if (message.matches("(?s).*'(-p|--pass).*")) {
            err.println("There is no option for the password. Set " + TargetOptions.PASSWORD_VARIABLE
                    + ", or type it at the prompt.");
        } else if (command.parent() == null && message.startsWith("Missing required subcommand")) {
            failure.getCommandLine().usage(err);
        } else {
            err.println(Passwords.redact(message));
            err.println("See " + command.qualifiedName() + " --help.");
        }
        return EXIT_FAILURE;
    }

    private static Duration parseDuration(String text) {
        return Durations.parse(text)
                .orElseThrow(() -> new TypeConversionException(
                        "'" + text + "' is not a duration with a unit, such as 200ms, 30s, 5m or 1h"));
    }

    private static ClientEffect parseClientEffect(String text) {
        return Arrays.stream(ClientEffect.values())
                .filter(effect -> effect.name().equalsIgnoreCase(text.strip().replace('-', '_')))
                .findFirst()
                .orElseThrow(() -> new TypeConversionException(
                        "'" + text + "' is not cached-plans, logical-slots or unchecked-replicas"));
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"idgen-migrate " + Main.class.getPackage().getImplementationVersion()};
        }
    }
}
