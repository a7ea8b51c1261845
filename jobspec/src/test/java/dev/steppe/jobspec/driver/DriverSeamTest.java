package dev.steppe.jobspec.driver;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Code outside the driver packages asks a {@link DriverSpec}, so a new driver needs no audit. */
class DriverSeamTest {
  private static final Set<String> NOT_SHIPPED = Set.of("benchmarks", "e2e", "test-support");

  @Test
  void noCodeOutsideTheDriverPackagesNamesADriver() throws IOException {
    List<Path> sources = shippedSources();
    List<String> mentions = new ArrayList<>();
    for (Path file : sources) {
      mentionsIn(Files.readString(file)).forEach(line -> mentions.add(file + ": " + line.strip()));
    }

    assertThat(sources).anyMatch(file -> file.startsWith("../scheduler-core"));
    assertThat(mentions).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "if (task.driver().equals(\"exec\")) {",
        "case \"exec\" -> true;",
        "Stream.of(\"docker\")",
        "attributes.get(\"driver.raw_exec.version\")",
        "import dev.steppe.jobspec.driver.DockerConfig;",
        "import dev.steppe.jobspec.driver.RawExecSpec;"
      })
  void everyWayOfNamingOneIsNoticed(String line) {
    assertThat(mentionsIn(line)).containsExactly(line);
  }

  private static List<String> mentionsIn(String source) {
    var mention =
        Pattern.compile(
            Drivers.names().stream().map(DriverSeamTest::mentionOf).collect(joining("|")));
    return source.lines().filter(mention.asPredicate()).toList();
  }

  private static String mentionOf(String driver) {
    String classes =
        Drivers.named(driver).orElseThrow().getClass().getSimpleName().replace("Spec", "");
    // "exec" is also a command and a route, so it counts only where it is compared or selected.
    String context = driver.equals("exec") ? "(equals|case|contains|\\.of\\(|[dD]river).*" : "";
    return "%s\"%s\"|\"driver\\.%s\\b|jobspec\\.driver\\.%s"
        .formatted(context, driver, driver, classes);
  }

  private static List<Path> shippedSources() throws IOException {
    List<Path> sources = new ArrayList<>();
    try (DirectoryStream<Path> modules = Files.newDirectoryStream(Path.of(".."))) {
      for (Path module : modules) {
        Path main = module.resolve("src/main/java");
        if (Files.isDirectory(main) && !NOT_SHIPPED.contains(module.getFileName().toString())) {
          try (Stream<Path> files = Files.walk(main)) {
            files
                .filter(file -> file.toString().endsWith(".java"))
                .filter(file -> !file.toString().matches(".*/steppe/(jobspec|agent)/driver/.*"))
                .forEach(sources::add);
          }
        }
      }
    }
    return sources;
  }
}
