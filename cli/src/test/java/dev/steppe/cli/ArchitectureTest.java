package dev.steppe.cli;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The arrows between the modules, and the purity of the core. */
class ArchitectureTest {
  private static final String CORE = "dev.steppe.core..";
  private static final String CLIENT = "dev.steppe.cli.client..";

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

  @Test
  void modulesDependOnlyAsDesigned() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .ensureAllClassesAreContainedInArchitecture()
        .layer("scheduler-core")
        .definedBy(CORE)
        .layer("api-service")
        .definedBy("dev.steppe.api..")
        .layer("consul-sync")
        .definedBy("dev.steppe.sync..")
        .layer("web-ui")
        .definedBy("dev.steppe.ui..")
        .layer("node-agent")
        .definedBy("dev.steppe.agent..")
        .layer("dev-services")
        .definedBy("dev.steppe.dev..")
        .layer("cli")
        .definedBy("dev.steppe.cli..")
        .whereLayer("scheduler-core")
        .mayNotAccessAnyLayer()
        .whereLayer("dev-services")
        .mayNotAccessAnyLayer()
        .whereLayer("api-service")
        .mayOnlyAccessLayers("scheduler-core")
        .whereLayer("consul-sync")
        .mayOnlyAccessLayers("scheduler-core")
        .whereLayer("node-agent")
        .mayOnlyAccessLayers("scheduler-core")
        .whereLayer("web-ui")
        .mayOnlyAccessLayers("api-service", "scheduler-core")
        .check(STEPPE);
  }

  @Test
  void theCoreUsesNoFramework() {
    noClasses()
        .that()
        .resideInAPackage(CORE)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.springframework..", "jakarta..", "org.slf4j..", "org.postgresql..")
        .check(STEPPE);
  }

  @Test
  void theCoreHasNoSqlClockThreadsInputOutputOrChance() {
    noClasses()
        .that()
        .resideInAPackage(CORE)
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
  void nothingReliesOnAnnotationsThatTheServerDoesNotActOn() {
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
        .resideInAnyPackage("dev.steppe.agent..", "dev.steppe.ui..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "java.sql..", "javax.sql..", "org.springframework.jdbc..", "jakarta.persistence..")
        .check(STEPPE);
  }

  @Test
  void theClientKnowsOnlyTheCoreAndTheWireFormat() {
    noClasses()
        .that()
        .resideInAPackage(CLIENT)
        .should()
        .dependOnClassesThat(
            resideInAnyPackage("org.springframework..", "dev.steppe..")
                .and(
                    DescribedPredicate.not(
                        resideInAnyPackage(CORE, CLIENT, "dev.steppe.api.http.."))))
        .allowEmptyShould(true)
        .check(STEPPE);
  }
}
