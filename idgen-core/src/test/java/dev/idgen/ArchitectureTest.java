package dev.idgen;

import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.Map.entry;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Enforces the table of packages in docs/architecture.md. Each package is one layer, except for the root package, which
 * contains three: the exceptions, the API types and the facade.
 */
class ArchitectureTest {
    private static final int MAX_FILES_PER_PACKAGE = 25;
    private static final JavaClasses CLASSES = new ClassFileImporter().importPath("target/classes");

    /** The layers that each layer may use, in addition to the exceptions and the utilities. */
    private static final Map<String, Set<String>> ALLOWED_DEPENDENCIES = Map.ofEntries(
            entry("exceptions", Set.of()),
            entry("internal.util", Set.of()),
            entry("lease", Set.of()),
            entry("api", Set.of("lease")),
            entry("forms", Set.of("api")),
            entry("test", Set.of("api")),
            entry("jdbc", Set.of("lease")),
            entry("internal.store", Set.of("lease")),
            entry("internal.allocation", Set.of("api")),
            entry("internal.worker", Set.of("api", "lease", "internal.store", "internal.allocation")),
            entry("facade", Set.of("api", "lease", "internal.store", "internal.allocation", "internal.worker")),
            entry("internal.sql", Set.of("api", "lease", "internal.store")),
            entry("h2", Set.of("internal.sql")),
            entry("segment", Set.of("api", "lease", "internal.store")),
            entry(
                    "config",
                    Set.of("api", "lease", "forms", "jdbc", "internal.store", "internal.worker", "facade", "segment")));

    private static boolean isIdgenClass(JavaClass type) {
        return type.getName().startsWith("dev.idgen.");
    }

    private static String getLayer(JavaClass type) {
        if (!type.getPackageName().equals("dev.idgen")) {
            return type.getPackageName().substring("dev.idgen.".length());
        }
        if (type.getName().startsWith(SnowflakeGenerator.class.getName())) {
            return "facade";
        }
        return type.isAssignableTo(IdGenException.class) ? "exceptions" : "api";
    }

    private static boolean isAllowed(Dependency dependency) {
        JavaClass target = dependency.getTargetClass().getBaseComponentType();
        if (!isIdgenClass(target)) {
            return true;
        }
        String originLayer = getLayer(dependency.getOriginClass());
        String targetLayer = getLayer(target);
        return targetLayer.equals(originLayer)
                || Set.of("exceptions", "internal.util").contains(targetLayer)
                || ALLOWED_DEPENDENCIES.get(originLayer).contains(targetLayer);
    }

    private static Stream<JavaClass> streamClasses() {
        return CLASSES.stream().filter(ArchitectureTest::isIdgenClass);
    }

    @Test
    void tableListsExactlyTheExistingLayers() {
        assertThat(streamClasses().map(ArchitectureTest::getLayer).distinct())
                .containsExactlyInAnyOrderElementsOf(ALLOWED_DEPENDENCIES.keySet());
    }

    @Test
    void layersUseOnlyTheirAllowedDependencies() {
        assertThat(streamClasses()
                        .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                        .filter(dependency -> !isAllowed(dependency))
                        .map(Dependency::getDescription))
                .isEmpty();
    }

    @Test
    void layersHaveNoCycles() {
        SliceAssignment layers = new SliceAssignment() {
            @Override
            public SliceIdentifier getIdentifierOf(JavaClass type) {
                return isIdgenClass(type) ? SliceIdentifier.of(getLayer(type)) : SliceIdentifier.ignore();
            }

            @Override
            public String getDescription() {
                return "layers";
            }
        };

        slices().assignedFrom(layers).should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void noPackageHasMoreThan25Files() throws IOException {
        try (Stream<Path> paths = Files.walk(Path.of("src/main/java"))) {
            assertThat(paths.filter(Files::isRegularFile).collect(groupingBy(Path::getParent, counting())))
                    .isNotEmpty()
                    .allSatisfy((directory, fileCount) ->
                            assertThat(fileCount).as("%s", directory).isLessThanOrEqualTo(MAX_FILES_PER_PACKAGE));
        }
    }
}
