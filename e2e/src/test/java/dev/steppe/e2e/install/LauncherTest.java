package dev.steppe.e2e.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.e2e.harness.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The real launcher in a small checkout, with scripts in place of Maven and the JDK. */
class LauncherTest {
  /** Prints its process ID and its arguments. */
  private static final String JAVA = "echo \"pid $$\"; printf '<%s>' \"$@\"";

  @TempDir Path temp;
  private Path checkout;
  private Path source;

  @BeforeEach
  void layOutACheckout() throws IOException {
    checkout = Files.createDirectory(temp.toRealPath().resolve("my checkout"));
    for (String file :
        List.of("steppe", "scripts/toolchain.sh", "scripts/launch.sh", "pom.xml", "cli/pom.xml")) {
      Files.createDirectories(checkout.resolve(file).getParent());
      Files.copy(Path.of("..", file), checkout.resolve(file), StandardCopyOption.COPY_ATTRIBUTES);
    }
    source = script(checkout.resolve("cli/src/main/Source.java"), "");
    script(temp.resolve("jdk/bin/javac"), "");
    script(temp.resolve("jdk/bin/java"), JAVA);
    Files.writeString(temp.resolve("jdk/release"), "JAVA_VERSION=\"25.0.1\"");
    maven("mkdir -p '%1$s/cli/target'; cd '%1$s/cli/target'; touch steppe.jar".formatted(checkout));
  }

  @Test
  void buildsOnceThenBecomesJavaWithTheArgumentsUntouched() throws IOException {
    Path link = Files.createSymbolicLink(temp.resolve("link"), Path.of("my checkout/steppe"));

    Program first = launch(link, "job", "two words", "*");

    assertThat(first.result().succeeds())
        .contains("<%s/cli/target/steppe.jar>".formatted(checkout));
    assertThat(first.out())
        .startsWith("pid " + first.handle().pid())
        .endsWith("<job><two words><*>");
    assertThat(first.err()).contains("Building Steppe", "-Dmaven.test.skip");
    assertThat(launch(link, "version").result().err()).isEmpty();
  }

  @Test
  void onlyServersAndSyncWorkersHaveTheOptimisingCompiler() {
    assertThat(steppe("agent", "-h").succeeds()).contains("/steppe.jar>", "TieredStopAtLevel=1");
    assertThat(steppe("dev").succeeds()).contains("/steppe.jar>", "TieredStopAtLevel=1");
    for (String role : List.of("server", "consul-sync")) {
      assertThat(steppe(role, "-h").succeeds()).contains("/steppe.jar>").doesNotContain("Tiered");
    }
    assertThat(steppe("server", "members").succeeds())
        .contains("/steppe.jar>", "TieredStopAtLevel=1");
  }

  @Test
  void buildsAgainWhenASourceIsEditedOrDeleted() throws IOException {
    version().succeeds();

    backdateTheCheckout();
    Files.writeString(source, "edited");
    assertThat(version().err()).contains("Building Steppe");

    backdateTheCheckout();
    Files.delete(source);
    assertThat(version().err()).contains("Building Steppe");
  }

  @Test
  void theBenchmarksAreNoReasonToBuild() throws IOException {
    assertThat(version().err()).contains("--projects :cli --also-make");

    backdateTheCheckout();
    script(checkout.resolve("benchmarks/src/main/Benchmark.java"), "");

    assertThat(version().err()).isEmpty();
  }

  @Test
  void aFailedBuildRunsNothing() throws IOException {
    maven("exit 1");

    Program.Result result = version();

    assertThat(result.exits(1)).endsWith("Error: The build failed.\n");
    assertThat(result.out()).isEmpty();
  }

  @Test
  void theLockOfABuildThatWasKilledIsIgnored() throws IOException {
    Program dead = Program.start(List.of("true"), Map.of());
    dead.result();
    Files.createSymbolicLink(checkout.resolve(".build-lock"), Path.of("" + dead.handle().pid()));

    assertThat(version().succeeds()).contains("<version>");
  }

  private Program.Result steppe(String... arguments) {
    return launch(checkout.resolve("steppe"), arguments).result();
  }

  private Program.Result version() {
    return steppe("version");
  }

  private Program launch(Path launcher, String... arguments) {
    var command = new ArrayList<>(List.of(launcher.toString()));
    command.addAll(List.of(arguments));
    return Program.start(
        command,
        Map.of(
            "JAVA_HOME",
            temp.resolve("jdk").toString(),
            "PATH",
            temp.resolve("bin") + ":" + System.getenv("PATH")));
  }

  private void backdateTheCheckout() throws IOException {
    try (Stream<Path> files = Files.walk(checkout)) {
      for (Path file : files.toList()) {
        Files.setLastModifiedTime(file, FileTime.from(Instant.EPOCH));
      }
    }
  }

  private void maven(String body) throws IOException {
    script(temp.resolve("bin/mvn"), "echo \"mvn $*\"; " + body);
  }

  private static Path script(Path file, String body) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(file, "#!/bin/sh\n" + body + "\n");
    return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }
}
