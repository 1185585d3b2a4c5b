package dev.idgen.migrate.references;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.migrate.Report;
import dev.idgen.migrate.testing.DatabaseClients;
import dev.idgen.migrate.testing.MigrationFixture;
import dev.idgen.migrate.testing.SampleDatabases;
import dev.idgen.testing.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Measures on public schemas how many references are found, and how many reported ones are false. */
class ReferenceAccuracyTest extends MigrationFixture {
    private record Pair(String column, String key) {}

    /** Shares of columns. A column that is reported without its key counts as a false alarm. */
    private record Accuracy(double columnRecall, double rightKeyRecall, double falseAlarmRate) {}

    @Test
    void findsTheReferencesOfMediaWiki() throws IOException {
        openDatabase(Server.MARIADB);
        DatabaseClients.run(db, "mysql", SampleDatabases.readFile("mediawiki/mediawiki-mysql.sql.gz"));
        Set<Pair> expected = Files.readAllLines(Path.of("src/test/resources/references/mediawiki.txt")).stream()
                .filter(line -> !line.startsWith("#"))
                .map(line -> new Pair(line.replaceFirst(" .*", ""), line.replaceFirst(".* ", "")))
                .collect(Collectors.toSet());

        Accuracy accuracy = measureAccuracy("MediaWiki", expected);

        assertThat(accuracy.columnRecall()).isGreaterThanOrEqualTo(0.95);
        assertThat(accuracy.rightKeyRecall()).isGreaterThanOrEqualTo(0.9);
        assertThat(accuracy.falseAlarmRate()).isLessThanOrEqualTo(0.2);
    }

    @Test
    void findsTheDroppedForeignKeysOfMusicBrainz() throws IOException {
        loadOnPostgresql("musicbrainz/musicbrainz-postgresql.sql.gz");

        Accuracy accuracy = measureAccuracy("MusicBrainz", dropForeignKeys());

        assertThat(accuracy.rightKeyRecall()).isGreaterThanOrEqualTo(0.95);
        assertThat(accuracy.falseAlarmRate()).isLessThanOrEqualTo(0.2);
    }

    @Test
    void findsTheDroppedForeignKeysOfSakila() throws IOException {
        SampleDatabases.load(openDatabase(Server.MARIADB));

        assertThat(measureAccuracy("sakila", dropForeignKeys())).isEqualTo(new Accuracy(1, 1, 0));
    }

    @Test
    @EnabledIfSystemProperty(named = "idgen.test.gitlab", matches = "true")
    void findsTheDroppedForeignKeysOfGitLab() throws IOException {
        loadOnPostgresql("gitlab/gitlab-postgresql.sql.gz");
        // Only narrow columns are reported. ALTER TABLE refuses columns in views and partition keys, and the tables
        // are empty, so the type is changed in the catalog.
        execute("UPDATE pg_attribute a SET atttypid = 'int4'::regtype, attlen = 4, attalign = 'i'"
                + " WHERE atttypid = 'int8'::regtype AND attname <> 'id' AND attrelid IN"
                + " (SELECT oid FROM pg_class WHERE relkind = 'r' AND NOT relispartition AND oid >= 16384)");

        assertThat(measureAccuracy("GitLab", dropForeignKeys()).columnRecall()).isGreaterThanOrEqualTo(0.95);
    }

    private void loadOnPostgresql(String file) throws IOException {
        String dump = SampleDatabases.readFile(file);
        openAlternateDatabase(Server.POSTGRESQL);
        DatabaseClients.run(db, "psql", dump, "--quiet", "--no-psqlrc", "--set=ON_ERROR_STOP=1");
    }

    /** Returns the references that only the foreign keys made known. */
    private Set<Pair> dropForeignKeys() {
        Set<Pair> pairs = listNarrowFamilyMembers();
        String query = isMySqlFamily()
                ? "SELECT CONCAT('ALTER TABLE ', table_name, ' DROP FOREIGN KEY ', constraint_name)"
                        + " FROM information_schema.referential_constraints WHERE constraint_schema = DATABASE()"
                : "SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname)"
                        + " FROM pg_constraint WHERE contype = 'f' AND conparentid = 0";
        execute(db.queryStrings(query).toArray(String[]::new));
        pairs.removeAll(listNarrowFamilyMembers());
        return pairs;
    }

    private Set<Pair> listNarrowFamilyMembers() {
        return buildMigration().check().keys().stream()
                .flatMap(key -> key.family().stream()
                        .filter(member -> !member.wide() && !member.reason().startsWith("part of"))
                        .map(member -> new Pair(member.column(), key.table() + "." + key.column())))
                .collect(Collectors.toCollection(HashSet::new));
    }

    private Accuracy measureAccuracy(String schema, Set<Pair> expected) {
        List<Report.Reference> references = buildMigration().check().undecidedReferences();
        Set<String> expectedColumns = expected.stream().map(Pair::column).collect(Collectors.toSet());
        List<String> reportedColumns =
                references.stream().map(Report.Reference::column).distinct().toList();
        long foundCount =
                reportedColumns.stream().filter(expectedColumns::contains).count();
        long rightKeyCount = references.stream()
                .filter(reference -> expected.contains(new Pair(reference.column(), reference.key())))
                .map(Report.Reference::column)
                .distinct()
                .count();
        System.out.printf(
                "%s: %d references, %d found, %d with the right key, %d columns reported%n",
                schema, expectedColumns.size(), foundCount, rightKeyCount, reportedColumns.size());
        return new Accuracy(
                (double) foundCount / expectedColumns.size(),
                (double) rightKeyCount / expectedColumns.size(),
                1 - (double) rightKeyCount / reportedColumns.size());
    }
}
