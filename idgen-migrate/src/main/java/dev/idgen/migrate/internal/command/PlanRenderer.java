package dev.idgen.migrate.internal.command;

import static java.util.stream.Collectors.joining;

import dev.idgen.IdGenException;
import dev.idgen.InvalidConfigurationException;
import dev.idgen.migrate.internal.command.PlanModel.Stage;
import dev.idgen.migrate.internal.database.Messages;
import dev.idgen.migrate.internal.execution.SqlStatement;
import dev.idgen.migrate.internal.schema.Identifiers;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Renders a plan as text, or its next release as Flyway or Liquibase files. */
public final class PlanRenderer {
    private final PlanModel plan;

    public PlanRenderer(PlanModel plan) {
        this.plan = plan;
    }

    public Map<String, String> renderFlywayFiles(String version, boolean throughFinish) {
        List<Stage> release = selectNextRelease(throughFinish);
        if (release.isEmpty()) {
            return Map.of();
        }
        String name = "V" + version + "__" + buildMigrationName(release) + ".sql";
        String text = release.stream()
                .map(stage -> renderComment(listNotes(stage)) + renderStatements(stage))
                .collect(joining("\n"));
        // Flyway would treat this text in a comment or a view as a placeholder.
        return text.contains("${")
                ? Map.of(name, text, name + ".conf", "placeholderReplacement=false\n")
                : Map.of(name, text);
    }

    public Map<String, String> renderLiquibaseFiles(boolean throughFinish) {
        List<Stage> release = selectNextRelease(throughFinish);
        if (release.isEmpty()) {
            return Map.of();
        }
        StringBuilder xml = new StringBuilder("""
                <?xml version="1.0" encoding="UTF-8"?>
                <databaseChangeLog xmlns="http://www.liquibase.org/xml/ns/dbchangelog"
                    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
                    xsi:schemaLocation="http://www.liquibase.org/xml/ns/dbchangelog http://www.liquibase.org/xml/ns/dbchangelog/dbchangelog-latest.xsd">
                """);
        for (Stage stage : release) {
            xml.append("  <changeSet id=\"" + buildMigrationName(List.of(stage)) + "\" author=\"idgen-migrate\">\n");
            xml.append("    <!-- " + String.join(" ", listNotes(stage)).replaceAll("-(?=-)", "- ") + " -->\n");
            for (String sql : SqlStatement.toSql(stage.statements())) {
                xml.append("    <sql splitStatements=\"false\" stripComments=\"false\"><![CDATA[")
                        .append(sql.replace("]]>", "]]]]><![CDATA[>"))
                        .append("]]></sql>\n");
            }
            xml.append("  </changeSet>\n");
        }
        return Map.of(buildMigrationName(release) + ".xml", xml + "</databaseChangeLog>\n");
    }

    private List<Stage> selectNextRelease(boolean throughFinish) {
        if (plan.guardModeMissing()) {
            throw new InvalidConfigurationException(
                    "The migration file needs a guard, and --mode has no default.", Messages.GUARD_MODE_CHOICE);
        }
        List<Stage> release = new ArrayList<>();
        for (Stage stage : plan.stages()) {
            if (!stage.statements().isEmpty()) {
                release.add(stage);
            } else if (!release.isEmpty() && !throughFinish) {
                break;
            }
        }
        for (Stage stage : release) {
            if (!stage.online().isEmpty()) {
                throw new IdGenException(
                        "The tables hold " + TableSizeCheck.LIMIT_DESCRIPTION
                                + ", and a migration file cannot change them online. "
                                + String.join(" ", stage.locks()),
                        "Run the " + stage.title() + " command instead, or pass --blocking to accept the locks.");
            }
        }
        return release;
    }

    /** A stored format: it is the file name and the change set id, by which an existing migration is recognized. */
    private String buildMigrationName(List<Stage> release) {
        String subject = String.join("_", plan.tableNames());
        if (!subject.matches("\\w{1,60}")) {
            subject = "keys_" + Identifiers.computeDigest(subject).substring(0, 8);
        }
        return release.stream().map(Stage::title).collect(joining("_")).replace('-', '_') + "_"
                + subject.toLowerCase(Locale.ROOT);
    }

    private static List<String> listNotes(Stage stage) {
        return Stream.concat(Stream.of(stage.text()), stage.locks().stream()).toList();
    }

    private static String renderComment(List<String> paragraphs) {
        return paragraphs.stream()
                .flatMap(paragraph -> Stream.of(paragraph.split("\\R")))
                .flatMap(line -> line.replaceAll("(.{1,110})(?: +|$)", "$1\n").lines())
                .map(line -> "-- " + line + "\n")
                .collect(joining());
    }

    private static String renderStatements(Stage stage) {
        return stage.statements().stream()
                .map(statement -> switch (statement) {
                    case SqlStatement.CreateTrigger(String sql) -> "DELIMITER $$\n" + sql + "$$\nDELIMITER ;\n";
                    default -> statement.sql() + ";\n";
                })
                .collect(joining());
    }

    /** Renders every stage as a commented SQL script. */
    public String renderText() {
        List<String> parts = new ArrayList<>();
        if (!plan.correctionScript().isEmpty()) {
            parts.add(plan.correctionScript());
        }
        for (Stage stage : plan.stages()) {
            List<String> notes = new ArrayList<>(listNotes(stage));
            notes.addFirst(
                    stage.stepLabel() + ". " + (stage.statements().isEmpty() ? "" : "idgen-migrate ") + stage.title());
            if (!stage.online().isEmpty()) {
                notes.addAll(2, stage.online());
                notes.add(2 + stage.online().size(), "With --blocking, the command does this instead:");
            }
            parts.add(renderComment(notes) + renderStatements(stage));
        }
        return parts.isEmpty() ? "Nothing is left to do.\n" : String.join("\n", parts);
    }
}
