package dev.idgen.migrate.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.idgen.migrate.Migration;
import dev.idgen.testing.Server;
import dev.idgen.testing.TestDatabase;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Assumptions;

/** Loads pagila into PostgreSQL, and sakila into MySQL or MariaDB. */
public final class SampleDatabases {
    private static final String DIRECTORY_VARIABLE = "IDGEN_TEST_SAMPLE_DATABASES";

    private SampleDatabases() {}

    /** Also corrects the routines, whose int parameters would make widen refuse or the keys not ready. */
    public static void load(TestDatabase db) throws IOException {
        loadUnchanged(db);
        Corrections.applyAll(db, Migration.builder(db.dataSource()).all().build());
    }

    public static void loadUnchanged(TestDatabase db) throws IOException {
        if (db.server() == Server.POSTGRESQL) {
            String dump = readDump("pagila/pagila").replace("OWNER TO postgres;", "OWNER TO CURRENT_USER;");
            DatabaseClients.run(db, "psql", dump, "--quiet", "--no-psqlrc", "--set=ON_ERROR_STOP=1");
        } else {
            String dump = readDump("sakila/sakila-mv")
                    .replaceAll("(?m)^(DROP SCHEMA IF EXISTS|CREATE SCHEMA|USE) sakila;", "")
                    .replaceAll("(FROM|JOIN) sakila\\.", "$1 ");
            DatabaseClients.run(db, "mysql", dump, "--default-character-set=utf8mb4");
        }
    }

    private static String readDump(String filePrefix) throws IOException {
        return readFile(filePrefix + "-schema.sql.gz") + "\n" + readFile(filePrefix + "-data.sql.gz") + "\n";
    }

    /** Reads a gzipped file of the sample directory, or skips the test if there is no such file. */
    public static String readFile(String relativePath) throws IOException {
        String directory = System.getenv(DIRECTORY_VARIABLE);
        Assumptions.assumeTrue(
                directory != null && Files.exists(Path.of(directory, relativePath)),
                "Set " + DIRECTORY_VARIABLE + " to a directory with the gzipped dump " + relativePath + ".");
        try (InputStream in = new GZIPInputStream(Files.newInputStream(Path.of(directory, relativePath)))) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}
