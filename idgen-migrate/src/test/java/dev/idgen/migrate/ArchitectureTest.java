package dev.idgen.migrate;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import dev.idgen.migrate.internal.database.Dialect;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Checks which packages may depend on which. The root package counts as two layers: API types and facades. */
class ArchitectureTest {
    private static final String ROOT = "dev.idgen.migrate";
    private static final int MAX_FILES_PER_PACKAGE = 25;

    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages(ROOT);

    private static final List<String> DIALECT_DEPENDENCIES = List.of("api", "schema", "jdbc", "execution", "database");

    /** The layers that each layer may depend on, besides itself. */
    private static final Map<String, List<String>> ALLOWED_DEPENDENCIES = Map.ofEntries(
            Map.entry("api", List.of()),
            Map.entry("schema", List.of("api")),
            Map.entry("jdbc", List.of("api", "schema")),
            Map.entry("analysis", List.of("api", "schema")),
            Map.entry("flow", List.of("api", "schema", "analysis")),
            Map.entry("execution", List.of("api", "schema", "jdbc")),
            Map.entry("database", List.of("api", "schema", "jdbc", "execution")),
            Map.entry("references", List.of("api", "schema", "jdbc", "database")),
            Map.entry("control", DIALECT_DEPENDENCIES),
            Map.entry("h2", DIALECT_DEPENDENCIES),
            Map.entry("postgresql", DIALECT_DEPENDENCIES),
            // Resuming a blocking widen resolves the key's family again.
            Map.entry("mysql", List.of("api", "schema", "jdbc", "analysis", "execution", "database")),
            Map.entry(
                    "command",
                    List.of(
                            "api",
                            "schema",
                            "jdbc",
                            "analysis",
                            "execution",
                            "database",
                            "references",
                            "control",
                            "flow",
                            "h2",
                            "postgresql",
                            "mysql")),
            Map.entry("facade", List.of("api", "schema", "jdbc", "execution", "database", "control", "command")),
            Map.entry("cli", List.of("api", "facade")));

    @Test
    void layersDependOnlyOnAllowedLayers() {
        assertThat(CLASSES.stream().map(ArchitectureTest::getLayer).distinct())
                .containsExactlyInAnyOrderElementsOf(ALLOWED_DEPENDENCIES.keySet());

        ALLOWED_DEPENDENCIES.forEach((layer, allowed) -> noClasses()
                .that(describe("are in " + layer, type -> getLayer(type).equals(layer)))
                .should()
                .dependOnClassesThat(resideInAPackage(ROOT + "..")
                        .and(describe(
                                "are outside " + allowed,
                                type -> !getLayer(type).equals(layer) && !allowed.contains(getLayer(type)))))
                .check(CLASSES));
    }

    @Test
    void packagesHaveNoCycles() {
        slices().assignedFrom(new SliceAssignment() {
                    @Override
                    public SliceIdentifier getIdentifierOf(JavaClass type) {
                        return type.getPackageName().startsWith(ROOT)
                                ? SliceIdentifier.of(type.getPackageName(), getLayer(type))
                                : SliceIdentifier.ignore();
                    }

                    @Override
                    public String getDescription() {
                        return "packages";
                    }
                })
                .should()
                .beFreeOfCycles()
                .check(CLASSES);
    }

    @Test
    void collaboratorsOfADialectDoNotDependOnIt() {
        noClasses()
                .that(resideInAPackage(ROOT + ".internal.database.."))
                .and(not(assignableTo(Dialect.class)))
                .and()
                .areTopLevelClasses()
                .should()
                .dependOnClassesThat(assignableTo(Dialect.class))
                .check(CLASSES);
    }

    @ParameterizedTest
    @ValueSource(strings = {"h2", "postgresql", "mysql"})
    void onlyTheFactoryNamesADialect(String database) {
        String dialectPackage = ROOT + ".internal.database." + database + "..";

        noClasses()
                .that()
                .resideOutsideOfPackage(dialectPackage)
                .and()
                .doNotHaveSimpleName("DialectFactory")
                .should()
                .dependOnClassesThat(resideInAPackage(dialectPackage))
                .check(CLASSES);
    }

    @ParameterizedTest
    @ValueSource(strings = {"src/main/java", "src/test/java"})
    void noPackageExceedsTheFileLimit(String sourceDirectory) throws IOException {
        try (Stream<Path> files = Files.walk(Path.of(sourceDirectory))) {
            assertThat(files.filter(Files::isRegularFile).collect(groupingBy(Path::getParent, counting())))
                    .isNotEmpty()
                    .allSatisfy((directory, fileCount) ->
                            assertThat(fileCount).as("%s", directory).isLessThanOrEqualTo(MAX_FILES_PER_PACKAGE));
        }
    }

    private static String getLayer(JavaClass type) {
        if (type.getPackageName().equals(ROOT)) {
            return belongToAnyOf(Migration.class, Plan.class, RunController.class)
                            .test(type.getBaseComponentType())
                    ? "facade"
                    : "api";
        }
        return type.getPackageName()
                .replaceFirst("^dev\\.idgen\\.migrate\\.(?:internal\\.(?:database\\.)?)?(\\w+).*", "$1");
    }
}
