package dev.idgen.migrate.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.IdGenException;
import dev.idgen.migrate.Migration;
import dev.idgen.testing.Server;
import dev.idgen.testing.TestDatabase;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs the SQL that the tool prints for stored code, with the server's own client, as a user would. */
public final class Corrections {
    private static final Pattern SCRIPT =
            Pattern.compile("(-- Review and run this SQL.*-- End of the corrections.)", Pattern.DOTALL);

    private Corrections() {}

    /** Takes the SQL from the plan, or from the refusal to plan. */
    public static void applyAll(TestDatabase db, Migration migration) {
        String output;
        try {
            output = migration.plan(null).toString();
        } catch (IdGenException e) {
            output = e.getMessage();
        }
        Matcher script = SCRIPT.matcher(output);
        assertThat(script.find()).as(output).isTrue();
        if (db.server() == Server.POSTGRESQL) {
            DatabaseClients.run(db, "psql", script.group(1), "--quiet", "--no-psqlrc", "--set=ON_ERROR_STOP=1");
        } else {
            DatabaseClients.run(db, "mysql", script.group(1), "--default-character-set=utf8mb4");
        }
    }
}
