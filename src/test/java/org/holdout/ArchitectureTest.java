package org.holdout;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The arrows between packages point one way. */
class ArchitectureTest {
  private static final JavaClasses CODE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("org.holdout");

  private static final String PLAIN = "scoring corpus files formats inference protocol";
  private static final String USE_CASES =
      "organizing leaderboards runs submissions tasks accounts storage catalog";
  private static final Map<String, String> MAY_USE =
      Map.ofEntries(
          Map.entry("scoring", ""),
          Map.entry("protocol", "scoring"),
          Map.entry("files", "protocol"),
          Map.entry("formats", PLAIN),
          Map.entry("corpus", PLAIN),
          Map.entry("inference", PLAIN),
          Map.entry("storage", PLAIN),
          Map.entry("accounts", PLAIN + " storage"),
          Map.entry("tasks", PLAIN + " storage accounts"),
          Map.entry("catalog", PLAIN + " storage accounts tasks"),
          Map.entry("submissions", PLAIN + " storage accounts tasks"),
          Map.entry("runs", PLAIN + " storage accounts tasks submissions"),
          Map.entry("leaderboards", PLAIN + " storage accounts tasks submissions runs"),
          Map.entry("organizing", PLAIN + " storage accounts tasks submissions leaderboards"),
          Map.entry("web", PLAIN + " " + USE_CASES),
          Map.entry("api", PLAIN + " " + USE_CASES),
          Map.entry("worker", PLAIN),
          Map.entry("server", PLAIN),
          Map.entry("cli", PLAIN + " worker server"),
          Map.entry("boot", ""));

  @Test
  void eachPackageUsesOnlyWhatItMay() {
    for (var type : CODE) {
      String from = feature(type.getPackageName());
      Set<String> used = new TreeSet<>();
      type.getDirectDependenciesFromSelf().stream()
          .map(dependency -> dependency.getTargetClass().getPackageName())
          .filter(name -> name.startsWith("org.holdout."))
          .forEach(name -> used.add(feature(name)));
      assertThat(MAY_USE).containsKey(from);
      assertThat(used).as(type.getName()).isSubsetOf((from + " " + MAY_USE.get(from)).split(" "));
    }
    slices().matching("org.holdout.(*)..").should().beFreeOfCycles().check(CODE);
  }

  @Test
  void whatRunsOutsidePayaraKnowsNoJakarta() {
    noClasses()
        .that()
        .resideInAnyPackage(packages(PLAIN + " cli worker server boot"))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("jakarta..", "org.hibernate..")
        .check(CODE);
  }

  @Test
  void theDoorsNeverTouchTheDatabase() {
    noClasses()
        .that()
        .resideInAnyPackage(packages("web api"))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("jakarta.persistence..", "java.sql..", "org.hibernate..")
        .check(CODE);
  }

  @Test
  void onlyThePolicyTurnsAnOutcomeIntoScores() {
    noClasses()
        .that()
        .resideInAnyPackage(packages(USE_CASES + " web api"))
        .and()
        .doNotHaveSimpleName("Visibility")
        .should()
        .callMethodWhere(
            DescribedPredicate.describe(
                "is Scores.of",
                call -> call.getTarget().getFullName().startsWith("org.holdout.scoring.Scores.of")))
        .check(CODE);
  }

  /** To choose between overloads, EL tries each, and prints every argument that does not fit. */
  @Test
  void viewsCallNoOverloadedMethod() throws IOException {
    var views = new StringBuilder();
    try (Stream<Path> files = Files.walk(Path.of("src/main/webapp/WEB-INF"))) {
      for (Path view : files.filter(file -> file.toString().endsWith(".xhtml")).toList()) {
        views.append(Files.readString(view));
      }
    }
    assertThat(views).contains(".printed(");
    for (var type : CODE.that(JavaClass.Predicates.resideInAnyPackage(packages("web protocol")))) {
      assertThat(
              Stream.of(type.reflect().getMethods())
                  .filter(method ->
                      !method.isBridge() && views.indexOf("." + method.getName() + "(") >= 0)
                  .map(method -> method.getName() + "/" + method.getParameterCount()))
          .as(type.getName())
          .doesNotHaveDuplicates();
    }
  }

  private static String feature(String packageName) {
    return packageName.substring("org.holdout.".length());
  }

  private static String[] packages(String features) {
    return Stream.of(features.split(" "))
        .map(feature -> "org.holdout." + feature)
        .toArray(String[]::new);
  }
}
