package dev.idgen.migrate.internal.command;

import dev.idgen.InvalidConfigurationException;
import dev.idgen.migrate.internal.database.Dialect;
import dev.idgen.migrate.internal.database.h2.H2Dialect;
import dev.idgen.migrate.internal.database.mysql.MySqlDialect;
import dev.idgen.migrate.internal.database.postgresql.PostgresDialect;
import dev.idgen.migrate.internal.database.postgresql.online.PostgresOnlineRun;
import dev.idgen.migrate.internal.execution.MigrationSettings;
import dev.idgen.migrate.internal.jdbc.Session;

/** Selects the {@link Dialect} for a connection. No other class outside a dialect's package names that dialect. */
final class DialectFactory {
    private DialectFactory() {}

    static Dialect createDialect(Session session, MigrationSettings settings) {
        return switch (session.getProductName()) {
            case "PostgreSQL" -> new PostgresDialect(session, settings, PostgresOnlineRun::new);
            case "MySQL", "MariaDB" -> new MySqlDialect(session, settings);
            case "H2" -> new H2Dialect(session, settings);
            default ->
                throw new InvalidConfigurationException(
                        "The database " + session.getProductName() + " is not supported.",
                        "idgen-migrate works on PostgreSQL, MySQL, MariaDB and H2.");
        };
    }
}
