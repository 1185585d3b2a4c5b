package dev.idgen.spring;

import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The starter's package structure: independent features, and {@code internal}, which they share. */
class ArchitectureTest {
    private static final int MAX_FILES_PER_PACKAGE = 25;
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.idgen.spring");

    @Test
    void featurePackagesDependOnlyOnInternal() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .ensureAllClassesAreContainedInArchitecture()
                .layer("internal")
                .definedBy("dev.idgen.spring.internal..")
                .layer("root")
                .definedBy("dev.idgen.spring")
                .layer("forms")
                .definedBy("dev.idgen.spring.forms")
                .layer("json")
                .definedBy("dev.idgen.spring.json")
                .layer("web")
                .definedBy("dev.idgen.spring.web")
                .layer("actuate")
                .definedBy("dev.idgen.spring.actuate")
                .layer("persistence")
                .definedBy("dev.idgen.spring.persistence")
                .whereLayer("persistence")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("root")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("forms")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("json")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("web")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("actuate")
                .mayNotBeAccessedByAnyLayer()
                .check(CLASSES);
    }

    @Test
    void packagesHaveNoCycles() {
        slices().matching("dev.idgen.(**)").should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void noPackageExceedsFileLimit() {
        Map<String, Long> fileCounts = CLASSES.stream()
                .filter(JavaClass::isTopLevelClass)
                .collect(groupingBy(JavaClass::getPackageName, counting()));

        assertThat(fileCounts)
                .isNotEmpty()
                .allSatisfy((name, count) -> assertThat(count).as(name).isLessThanOrEqualTo(MAX_FILES_PER_PACKAGE));
    }
}
