package dev.idgen.migrate.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.util.DriverDataSource;
import dev.idgen.migrate.ClientEffect;
import dev.idgen.migrate.Migration;
import java.util.Properties;
import javax.sql.DataSource;

/** Shared set-up for the tests of online runs. */
public abstract class OnlineMigrationFixture extends MigrationFixture {
    protected DataSource newDataSource() {
        return new DriverDataSource(
                db.url() + (isMySqlFamily() ? "&allowMultiQueries=true" : ""), null, new Properties(), null, null);
    }

    protected Migration.Builder newOnlineBuilder(DataSource source, String... tables) {
        return newBuilder(source, tables).online().acknowledge(ClientEffect.values());
    }

    protected Migration buildOnlineMigration(String... tables) {
        return newOnlineBuilder(newDataSource(), tables).build();
    }

    /** Dumps the schema, ignoring integer types. */
    protected String dumpNormalizedSchema() {
        return DatabaseDumps.normalizeIntegerTypes(dumpSchema());
    }

    /** Runs an online widen, and closes its connections before the first statement that contains {@code text}. */
    protected void widenUntil(String text) {
        assertThat(new FailingDataSource(newDataSource(), sql -> sql.contains(text))
                        .runUntilFailure(
                                source -> newOnlineBuilder(source).build().widen()))
                .isTrue();
    }
}
