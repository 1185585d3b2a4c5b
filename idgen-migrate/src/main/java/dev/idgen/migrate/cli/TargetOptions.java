package dev.idgen.migrate.cli;

import static picocli.CommandLine.ScopeType.INHERIT;

import dev.idgen.IdLayout;
import dev.idgen.InvalidConfigurationException;
import dev.idgen.config.LayoutSettings;
import dev.idgen.migrate.InsertsWithoutId;
import dev.idgen.migrate.Migration;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that select the database and the keys. They may precede or follow the subcommand's name. */
final class TargetOptions {
    static final String PASSWORD_VARIABLE = "IDGEN_MIGRATE_PASSWORD";

    @Option(
            names = "--url",
            scope = INHERIT,
            paramLabel = "URL",
            description = "JDBC URL: jdbc:postgresql:, jdbc:mysql:, jdbc:mariadb: or jdbc:h2:.")
    private @Nullable String url;

    @Option(
            names = "--user",
            scope = INHERIT,
            paramLabel = "NAME",
            description = "The password comes from " + PASSWORD_VARIABLE + ", or from a prompt.")
    private @Nullable String user;

    @Option(
            names = "--table",
            scope = INHERIT,
            paramLabel = "TABLE",
            description = "table or schema.table. Repeatable.")
    private List<String> tables = new ArrayList<>();

    @Option(names = "--all", scope = INHERIT, description = "Every table with a generated primary key.")
    private boolean all;

    @Option(
            names = "--also",
            scope = INHERIT,
            paramLabel = "TABLE.COLUMN",
            description = "A column that holds the key without a foreign key. Repeatable.")
    private List<String> extraColumns = new ArrayList<>();

    @Option(
            names = "--exclude",
            scope = INHERIT,
            paramLabel = "TABLE[.COLUMN]",
            description = "A table whose key is not migrated, or a column that is not a reference. Repeatable.")
    private List<String> excluded = new ArrayList<>();

    @Option(
            names = "--references",
            scope = INHERIT,
            paramLabel = "FILE",
            description = "The file that accepts or dismisses likely references. See check --write-references.")
    private @Nullable Path decisionFile;

    @Option(
            names = "--accept-references",
            scope = INHERIT,
            description = "Accept every likely reference that is not dismissed.")
    private boolean acceptReferences;

    @Option(
            names = "--ignore-code",
            scope = INHERIT,
            paramLabel = "NAME",
            description = "A routine, trigger, view or other stored code that is safe for large ids. Repeatable.")
    private List<String> ignoredCode = new ArrayList<>();

    @Option(
            names = "--layout",
            scope = INHERIT,
            paramLabel = "NAME=VALUE",
            description = "Each idgen.layout.NAME that the application sets, such as preset=twitter. Repeatable.")
    private Map<String, String> layoutSettings = new LinkedHashMap<>();

    @Option(
            names = "--namespace",
            scope = INHERIT,
            paramLabel = "NAME",
            description = "The application's idgen.lease.namespace, if it sets one.")
    private @Nullable String namespace;

    @Option(
            names = "--worker",
            scope = INHERIT,
            paramLabel = "N",
            description = "The worker of idgen_next_id(). Required if the application leases in another store.")
    private @Nullable Integer databaseWorker;

    @Option(
            names = "--inserts-without-id",
            scope = INHERIT,
            paramLabel = "fill|reject",
            description = "What finish makes of a row without an id. Default: fill, except for segment ids, after the"
                    + " ceiling guard, and for a shared sequence, where LAST_INSERT_ID() or currval() would be wrong.")
    private @Nullable InsertsWithoutId insertsWithoutId;

    @Option(
            names = "--replica",
            scope = INHERIT,
            paramLabel = "URL",
            description = "A MySQL or MariaDB replica whose lag is monitored during an online run. Repeatable.")
    private List<String> replicaUrls = new ArrayList<>();

    /** Selects all tables unless {@code --table} is given, for a subcommand that requires no selection. */
    void selectAllByDefault() {
        all |= tables.isEmpty();
    }

    Migration.Builder createBuilder(Map<String, String> environment) {
        if (url == null) {
            throw new InvalidConfigurationException(
                    "--url is missing.", "Give the JDBC URL, such as jdbc:postgresql://localhost/shop.");
        }
        Properties properties = new Properties();
        if (url.strip().matches("jdbc:(mysql|mariadb):.*")) {
            properties.setProperty("allowMultiQueries", "true");
        }
        if (user != null) {
            properties.setProperty("user", user);
        }
        readPassword(environment, url).ifPresent(password -> properties.setProperty("password", password));
        Migration.Builder builder = Migration.builder(JdbcUrls.adaptToBundledDriver(url, properties), properties)
                .layout(parseLayout());
        Optional.ofNullable(namespace).ifPresent(builder::namespace);
        Optional.ofNullable(databaseWorker).ifPresent(builder::worker);
        Optional.ofNullable(insertsWithoutId).ifPresent(builder::insertsWithoutId);
        tables.forEach(builder::table);
        extraColumns.forEach(builder::also);
        excluded.forEach(builder::exclude);
        Optional.ofNullable(decisionFile).ifPresent(builder::references);
        if (acceptReferences) {
            builder.acceptReferences();
        }
        ignoredCode.forEach(builder::ignoreCode);
        replicaUrls.forEach(replica -> builder.replica(JdbcUrls.adaptToBundledDriver(replica, properties), properties));
        if (all) {
            builder.all();
        }
        return builder;
    }

    /** Accepts each name with or without its prefix, and applies the same rules as the application. */
    IdLayout parseLayout() {
        Map<String, String> settings = new HashMap<>();
        layoutSettings.forEach((name, value) ->
                settings.put("idgen.layout." + name.strip().replaceFirst("^idgen\\.layout\\.", ""), value));
        return LayoutSettings.read(settings);
    }

    private Optional<String> readPassword(Map<String, String> environment, String jdbcUrl) {
        // Options such as trustStorePassword and sslpassword are not the user's password.
        if (jdbcUrl.matches("(?is).*[?&;]\\s*password\\s*=.*")) {
            return Optional.empty();
        }
        if (environment.containsKey(PASSWORD_VARIABLE) || user == null) {
            return Optional.ofNullable(environment.get(PASSWORD_VARIABLE));
        }
        return Optional.ofNullable(System.console())
                .map(console -> console.readPassword("Password for %s: ", user))
                .map(String::new);
    }
}
