package dev.logsieve;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
  private static final JavaClasses CODE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.logsieve");

  /** Each package, with all of logsieve's that it may use. Those that are not named may use any. */
  @ParameterizedTest
  @CsvSource({
    "reader.json, ''",
    "reader.error, ''",
    "reader.spark, ''",
    "reader.files, reader.json reader.error reader.spark",
    "reader.records, reader.json reader.error reader.files",
    "reader.scan, reader.json reader.error reader.spark reader.files reader.records",
    "reader.rows, reader.json reader.error reader.spark reader.files reader.records reader.scan",
    "reader.pushdown, reader.json reader.spark reader.files reader.records reader.scan reader.rows",
    "reader.schema, reader.json reader.error reader.files reader.records reader.rows",
    "reader.source, reader",
    "pipeline, reader.json reader.error reader.spark reader.files reader.records reader.scan"
        + " reader.rows reader.pushdown reader.schema",
    "pipeline.output.write, reader pipeline.engine pipeline.spark",
    "pipeline.output.record, reader pipeline.error",
    "pipeline.output, reader pipeline.console pipeline.engine pipeline.error pipeline.spark",
    "pipeline.scan, reader pipeline.engine pipeline.expression pipeline.ledger pipeline.settings"
        + " pipeline.spark pipeline.output.record",
    "ingest, reader pipeline",
    "aggregate, reader pipeline",
    "intersect, reader pipeline",
    "query, reader pipeline",
    "generate, reader pipeline",
    "table, reader pipeline",
    "compare, reader pipeline ingest aggregate intersect query",
    "compare.report, reader pipeline",
    "compare.history, reader pipeline compare.report"
  })
  void dependenciesGoOneWay(String part, String allowed) {
    String[] packages =
        Stream.of(StringUtils.split(part + " " + allowed))
            .map(name -> "dev.logsieve." + name + "..")
            .toArray(String[]::new);
    noClasses()
        .that()
        .resideInAPackage(packages[0])
        .should()
        .dependOnClassesThat(
            resideInAPackage("dev.logsieve..").and(resideOutsideOfPackages(packages)))
        .check(CODE);
  }

  @Test
  void theOutputPackageHoldsOnlyInterfaces() {
    classes().that().resideInAPackage("..pipeline.output").should().beInterfaces().check(CODE);
  }

  /** A new kind of output must need no change to the running of jobs. */
  @Test
  void executionKnowsNoKindOfOutput() {
    noClasses()
        .that()
        .resideInAPackage("..pipeline.execution")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("..output.folder", "..output.table")
        .check(CODE);
  }

  @Test
  void everyPackageSaysWhatItIsFor() {
    assertThat(CODE.stream().map(JavaClass::getPackageName).distinct())
        .allSatisfy(
            name ->
                assertThat(
                        Stream.of("reader", "pipeline", "jobs")
                            .map(
                                module ->
                                    Path.of(
                                        System.getProperty("project.root"),
                                        module,
                                        "src/main/java",
                                        name.replace('.', '/'),
                                        "package-info.java")))
                    .as(name)
                    .anyMatch(Files::exists));
  }

  @Test
  void theScannerIsPlainJava() {
    classes()
        .that()
        .resideInAPackage("..reader.json")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage("..reader.json", "java..", "org.jspecify..", "")
        .check(CODE);
  }

  @Test
  void theReadersApiIsThreeClasses() {
    assertThat(CODE.that(resideInAPackage("..reader.source")))
        .filteredOn(type -> type.getModifiers().contains(JavaModifier.PUBLIC))
        .extracting(type -> type.getSimpleName())
        .containsExactlyInAnyOrder("LogsieveSource", "LogsieveExtension", "ReadException");
  }

  /**
   * Of Catalyst, only the four interfaces of which the public data source API is made may be used.
   */
  @Test
  void privateClassesOfSparkAndParquetAreUsedOnlyInThePackagesForThat() {
    noClasses()
        .that()
        .resideOutsideOfPackages(
            "dev.logsieve.*.spark", "dev.logsieve.pipeline.output.write.parquet")
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            "org.apache.parquet..*|org.apache.spark.(internal|storage|sql.internal|sql.execution)[.].*"
                + "|org.apache.spark.*[.](Platform|InputFileBlockHolder|LiveListenerBus)")
        .check(CODE);
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.logsieve.*.spark")
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            "org.apache.spark.sql.catalyst[.](?!(.*[.])?(InternalRow|SpecializedGetters|ArrayData|MapData)$).*")
        .check(CODE);
  }

  /** A cluster has its jar only if the user adds it. */
  @Test
  void onlyTablesNeedIceberg() {
    noClasses()
        .that(
            resideOutsideOfPackages("..output.table")
                .or(JavaClass.Predicates.simpleName("TableName")))
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.apache.iceberg..")
        .check(CODE);
  }

  @Test
  void noPackagesDependOnEachOther() {
    slices().matching("dev.logsieve.(**)").should().beFreeOfCycles().check(CODE);
  }

  /** The two classes use only what both lines have, as the integration tests show. */
  @Test
  void nothingTouchesScalaCollectionsWhichDifferBetweenSparkLines() {
    noClasses()
        .that()
        .doNotHaveSimpleName("QuickParquet")
        .and()
        .doNotHaveSimpleName("ScalaFunction")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("scala.collection..")
        .check(CODE);
    assertThat(
            CODE.stream()
                .filter(type -> !type.getSimpleName().equals("ScalaFunction"))
                .flatMap(type -> type.getCodeUnitCallsFromSelf().stream()))
        .filteredOn(
            call ->
                (call.getTarget().getFullName() + call.getTarget().getRawReturnType().getName())
                    .contains("scala.collection"))
        .extracting(call -> call.getTarget().getName())
        .containsOnly("prepareWrite", "empty");
  }
}
