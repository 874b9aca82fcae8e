package io.searchsync;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The directions in which the modules and packages may depend on each other. */
class LayoutTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .withImportOption(location -> !location.contains("/io/searchsync/ops/"))
          .importPackages("io.searchsync");

  @Test
  void productNeverUsesOps() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAPackage("io.searchsync.ops..")
        .check(PRODUCT);
  }

  @Test
  void schemaNeedsOnlyJdbcAndLibrariesForText() {
    classes()
        .that()
        .resideInAPackage("io.searchsync.schema..")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            "io.searchsync.schema..",
            "java..",
            "org.jspecify..",
            "tools.jackson..",
            "org.yaml.snakeyaml..",
            "net.sf.jsqlparser..",
            "com.dynatrace.hash4j..")
        .check(PRODUCT);
  }

  @Test
  void reconcilerKnowsNeitherOfItsSides() {
    classes()
        .that()
        .resideInAPackage("io.searchsync.reconciler..")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            "io.searchsync.reconciler..",
            "java.lang..",
            "java.util..",
            "java.time..",
            "java.nio",
            "org.jspecify..")
        .check(PRODUCT);
  }

  @Test
  void nothingDependsOnTheEdges() {
    for (String edge : List.of("io.searchsync.cli..", "io.searchsync.admin..")) {
      noClasses()
          .that()
          .resideOutsideOfPackage(edge)
          .should()
          .dependOnClassesThat()
          .resideInAPackage(edge)
          .check(PRODUCT);
    }
  }

  @Test
  void onlyRunStartsTheService() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "io.searchsync.cli..", "io.searchsync.check..", "io.searchsync.starter..")
        .and()
        .doNotHaveSimpleName("RunCommand")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "io.searchsync.service..", "io.searchsync.control..", "org.springframework.context..")
        .check(PRODUCT);
  }
}
