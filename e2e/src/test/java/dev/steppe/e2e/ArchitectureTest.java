package dev.steppe.e2e;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The arrows between modules and packages, and the purity of decisions. */
class ArchitectureTest {

  private static final Pattern IMPURE_CLASSES =
      Pattern.compile(
          """
          java\\.lang\\.(Thread|ThreadLocal|Runtime|Process.*|IO)
          | java\\.io\\.(File.*|RandomAccessFile|Console|PrintStream)
          | java\\.nio\\.(file|channels)\\..*
          | java\\.net\\.(http\\..*|.*Socket.*|URL|URLConnection)
          | java\\.time\\.(Clock|InstantSource)
          | java\\.util\\.(Timer|logging\\..*)
          | java\\.util\\.concurrent\\.(.*Executor.*|.*Future|ForkJoin.*|ThreadLocalRandom)
          | java\\.security\\.SecureRandom
          | javax?\\.sql\\..*
          """,
          Pattern.COMMENTS);

  private static final Pattern IMPURE_CALLS =
      Pattern.compile(
          """
          java\\.lang\\.System\\.(?!arraycopy).*
          | java\\.time\\.\\w+\\.(now|systemDefault)\\(.*
          | java\\.lang\\.Math\\.random\\(\\)
          | java\\.util\\.UUID\\.randomUUID\\(\\)
          | java\\.util\\.(Random|SplittableRandom|Date)\\.<init>\\(\\)
          | java\\.util\\.Collections\\.shuffle\\(java\\.util\\.List\\)
          | java\\.util\\.random\\.RandomGenerator\\.(getDefault|of)\\(.*
          | java\\..*\\.parallel(Stream)?\\(\\)
          | java\\.net\\.InetAddress\\.get(AllByName|ByName|LocalHost)\\(.*
          """,
          Pattern.COMMENTS);

  private static final String TEST_CLASSES =
      ArchitectureTest.class.getProtectionDomain().getCodeSource().getLocation().getPath();

  private static final JavaClasses STEPPE =
      new ClassFileImporter()
          .withImportOption(location -> !location.contains(TEST_CLASSES))
          .importPackages("dev.steppe");

  @ParameterizedTest
  @CsvSource({
    "jobspec, ''",
    "core, jobspec",
    "wire, jobspec core",
    "consul, jobspec core",
    "client, jobspec core wire",
    "dev, consul",
    "api, jobspec core wire sync.sql sync.monitor",
    "ui, jobspec core wire api",
    "sync, jobspec core wire client consul",
    "agent, jobspec core wire client consul sync.node sync.monitor",
    "cli.client, jobspec core wire client consul"
  })
  void modulesDependOnlyAsDesigned(String module, String allowed) {
    noClasses()
        .that()
        .resideInAnyPackage(packages(module))
        .should()
        .dependOnClassesThat(
            resideInAnyPackage("dev.steppe..")
                .and(DescribedPredicate.not(resideInAnyPackage(packages(module + " " + allowed)))))
        .allowEmptyShould(true)
        .check(STEPPE);
  }

  @Test
  void noPackagesFormACycle() {
    slices().matching("dev.steppe.(**)").should().beFreeOfCycles().check(STEPPE);
  }

  @Test
  void theServersPlatformKnowsNoFeature() {
    noClasses()
        .that()
        .resideInAPackage("dev.steppe.api.platform..")
        .should()
        .dependOnClassesThat(
            resideInAnyPackage("dev.steppe.api..")
                .and(DescribedPredicate.not(resideInAnyPackage("dev.steppe.api.platform.."))))
        .check(STEPPE);
  }

  @Test
  void noClassNameIsUsedTwice() {
    assertThat(
            STEPPE.stream()
                .filter(JavaClass::isTopLevelClass)
                .map(JavaClass::getSimpleName)
                .filter(name -> !name.equals("package-info")))
        .doesNotHaveDuplicates();
  }

  @Test
  void decisionsAndClientsUseNoFramework() {
    noClasses()
        .that()
        .resideInAnyPackage(packages("jobspec core wire client consul cli.client"))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.springframework..", "jakarta..", "org.slf4j..", "org.postgresql..")
        .check(STEPPE);
  }

  @Test
  void decisionsHaveNoSqlClockThreadsInputOutputOrChance() {
    noClasses()
        .that()
        .resideInAnyPackage(packages("jobspec core agent.supervision"))
        .should()
        .dependOnClassesThat(
            DescribedPredicate.describe(
                "reach outside",
                (JavaClass type) -> IMPURE_CLASSES.matcher(type.getName()).matches()))
        .orShould()
        .accessTargetWhere(
            DescribedPredicate.describe(
                "the target reaches outside",
                (JavaAccess<?> access) ->
                    IMPURE_CALLS.matcher(access.getTarget().getFullName()).matches()))
        .check(STEPPE);
  }

  @Test
  void transactionsAndValidationAreCodeAndNotAnnotations() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "jakarta.validation..",
            "jakarta.transaction..",
            "org.springframework.transaction.annotation..")
        .check(STEPPE);
  }

  @Test
  void nodesAndPagesNeverTouchTheDatabase() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "dev.steppe.agent..", "dev.steppe.sync", "dev.steppe.sync.node..", "dev.steppe.ui..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "java.sql..",
            "javax.sql..",
            "org.springframework.jdbc..",
            "jakarta.persistence..",
            "dev.steppe.sync.sql..",
            "dev.steppe.sync.worker..")
        .check(STEPPE);
  }

  private static String[] packages(String names) {
    return Stream.of(names.strip().split(" "))
        .map(name -> "dev.steppe." + name + "..")
        .toArray(String[]::new);
  }
}
