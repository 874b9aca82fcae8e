package io.searchsync;

import static com.tngtech.archunit.core.domain.JavaAccess.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.name;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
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
            "com.fasterxml.jackson.annotation..",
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
  void aPackageUsesOnlyWhatItsRowLists() {
    // Every package of the service may also use base, config and the schema module.
    """
  schema.value:
  schema.key: schema.value
  schema.model: schema.value schema.key
  schema.read: schema.value schema.key schema.model
  base:
  config:
  control:
  source: control
  search: reconciler
  binlog: control source
  kafka: control
  job: control source
  write: control source search
  capture: control source binlog kafka
  apply: control source search kafka job write
  repair: control source search kafka job write apply reconciler
  trial: search
  index: control source search kafka job write apply repair trial
  status: control source search kafka job write apply index
  check: source search kafka trial starter
  starter: source
  """
        .lines()
        .forEach(
            row -> {
              String[] parts = row.split(":", -1);
              String own = parts[0];
              var allowed =
                  new ArrayList<>(
                      List.of(own, "schema", "schema.sql", "schema.catalog", "schema.definition"));
              allowed.addAll(List.of(parts[1].strip().split(" ", -1)));
              if (!own.startsWith("schema")) {
                allowed.addAll(List.of("base", "config", "schema."));
              }
              noClasses()
                  .that()
                  .resideInAPackage("io.searchsync." + own)
                  .should()
                  .dependOnClassesThat(
                      resideInAPackage("io.searchsync..")
                          .and(
                              resideOutsideOfPackages(
                                  allowed.stream()
                                      .filter(name -> !name.isEmpty())
                                      .map(
                                          name ->
                                              "io.searchsync."
                                                  + name
                                                  + (name.endsWith(".") ? "." : ""))
                                      .toArray(String[]::new))))
                  .check(PRODUCT);
            });
  }

  @Test
  void packagesHaveNoCycles() {
    slices().matching("io.searchsync.(**)").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void eachControlTableHasOneClassThatWritesToIt() throws IOException {
    Pattern write =
        Pattern.compile("(?:INSERT(?: IGNORE)? INTO|(?<!KEY |FOR )UPDATE|DELETE FROM) ([a-z_]+)");
    var writers = new TreeMap<String, Set<Path>>();
    try (Stream<Path> files = Files.list(Path.of("src/main/java/io/searchsync/control"))) {
      for (Path file : files.toList()) {
        write
            .matcher(Files.readString(file))
            .results()
            .forEach(
                found ->
                    writers.computeIfAbsent(found.group(1), table -> new HashSet<>()).add(file));
      }
    }
    assertThat(writers)
        .containsKeys("generation", "task")
        .allSatisfy((table, files) -> assertThat(files).hasSize(1));
  }

  @Test
  void onlyTheLifecycleChangesAGenerationsState() {
    noClasses()
        .that()
        .doNotHaveSimpleName("Lifecycle")
        .should()
        .accessTargetWhere(target(name("setState")))
        .check(PRODUCT);
  }

  @Test
  void onlyRunAndMoveStateTouchTheState() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "io.searchsync.cli..", "io.searchsync.check..", "io.searchsync.starter..")
        .and()
        .haveNameNotMatching(".*\\.(Run|MoveState)Command")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "io.searchsync.service..", "io.searchsync.control..", "org.springframework.context..")
        .check(PRODUCT);
  }
}
