package dev.logsieve;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses CODE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.logsieve");

  @Test
  void theScannerIsPlainJava() {
    classes()
        .that()
        .resideInAPackage("..pipeline.json")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage("..pipeline.json", "java..", "org.jspecify..", "")
        .check(CODE);
  }

  @Test
  void thePipelineKnowsNoJobAndNoJobKnowsAnotherOrItsDrivers() {
    for (String part : List.of("pipeline", "intersect", "ingest", "aggregate")) {
      classes()
          .that()
          .resideOutsideOfPackages("dev.logsieve.pipeline..", "dev.logsieve." + part + "..")
          .should()
          .onlyHaveDependentClassesThat()
          .resideOutsideOfPackage("dev.logsieve." + part + "..")
          .check(CODE);
    }
  }

  @Test
  void noPackagesDependOnEachOther() {
    slices().matching("dev.logsieve.(**)").should().beFreeOfCycles().check(CODE);
  }

  @Test
  void nothingTouchesScalaCollectionsWhichDifferBetweenSparkLines() {
    noClasses()
        .that()
        .doNotHaveSimpleName("QuickParquet")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("scala.collection..")
        .check(CODE);
    assertThat(CODE.stream().flatMap(type -> type.getCodeUnitCallsFromSelf().stream()))
        .filteredOn(
            call ->
                (call.getTarget().getFullName() + call.getTarget().getRawReturnType().getName())
                    .contains("scala.collection"))
        .extracting(call -> call.getTarget().getName())
        .containsExactly("prepareWrite");
  }
}
