package dev.steppe.cli.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.steppe.cli.harness.Program;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The client's few libraries are enough, also for the commands that tests run in their own JVM. */
class ClientJarTest {
  @Test
  void allThatTheClientAndTheCoreNameCanBeLinked() throws Exception {
    var classPath = new ArrayList<URL>();
    for (String entry : Program.clientClassPath()) {
      classPath.add(Path.of(entry).toUri().toURL());
    }
    var pending = new ArrayDeque<>(namedBy("dev.steppe.cli.client", "dev.steppe.core"));
    var linked = new HashSet<String>();
    try (var loader =
        new URLClassLoader(classPath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      while (!pending.isEmpty()) {
        String name = pending.pop();
        if (linked.add(name)) {
          Class<?> type = Class.forName(name, false, loader);
          // As Jackson and picocli do. It has the JVM verify the class, and load all its
          // signatures.
          var _ = type.getDeclaredMethods();
          if (type.isRecord()) {
            pending.addAll(partsOf(type));
          }
        }
      }
    }
    assertThat(linked).contains("dev.steppe.api.http.plan.PlanResponse$DesiredUpdates");
  }

  @Test
  void theRolesCommandsCanBeListed() {
    assertThat(Program.steppe("completion").result().succeeds()).contains("-database-url");
  }

  private static List<String> namedBy(String... packages) {
    String tests =
        ClientJarTest.class.getProtectionDomain().getCodeSource().getLocation().getPath();
    return new ClassFileImporter()
        .withImportOption(location -> !location.contains(tests)).importPackages(packages).stream()
            .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
            .map(Dependency::getTargetClass)
            .map(JavaClass::getBaseComponentType)
            .filter(type -> !type.isPrimitive())
            .map(JavaClass::getName)
            .toList();
  }

  private static List<String> partsOf(Class<?> record) {
    Pattern ours = Pattern.compile("dev\\.steppe\\.[\\w.$]+");
    return Stream.of(record.getRecordComponents())
        .flatMap(part -> ours.matcher(part.getGenericType().getTypeName()).results())
        .map(MatchResult::group)
        .toList();
  }
}
