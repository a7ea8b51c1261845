package dev.steppe.agent.driver.process;

import dev.steppe.agent.driver.Launch;
import dev.steppe.agent.driver.Mount;
import dev.steppe.agent.driver.StartException;
import dev.steppe.agent.driver.TaskFolders;
import dev.steppe.jobspec.driver.JavaConfig;
import dev.steppe.jobspec.driver.JavaSpec;
import dev.steppe.jobspec.job.Task;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs the node's Java in the sandbox of {@code exec}. */
final class JavaDriver extends ExecDriver {
  private static final String PROGRAM = "bin/java";

  private record Installation(Path home, String version, String vendor) {}

  private final @Nullable Path chosenHome;

  /** Without a {@code home}, it takes the Java on the agent's {@code PATH}. */
  JavaDriver(Supervisor supervisor, Sandbox sandbox, Cgroups cgroups, @Nullable Path home) {
    super(supervisor, sandbox, cgroups);
    chosenHome = home;
  }

  @Override
  public String name() {
    return JavaSpec.INSTANCE.name();
  }

  @Override
  public Map<String, String> attributes() {
    return installation()
        .map(java ->
            Map.of("driver.java.version", java.version(), "driver.java.vendor", java.vendor()))
        .orElse(Map.of());
  }

  @Override
  public Map<String, String> hostVariables(Task task, TaskFolders folders) {
    Map<String, String> variables = new HashMap<>(super.hostVariables(task, folders));
    installation()
        .ifPresent(java -> {
          variables.put("JAVA_HOME", java.home().toString());
          variables.put("PATH", java.home().resolve("bin") + ":" + variables.get("PATH"));
        });
    return variables;
  }

  @Override
  Optional<String> problem() {
    return installation().isEmpty() ? Optional.of(missing()) : super.problem();
  }

  @Override
  List<String> command(Launch launch) throws StartException {
    JavaConfig config = JavaSpec.INSTANCE.config(launch.task());
    List<String> arguments = new ArrayList<>();
    // The sandbox hides the control group, so the JVM would size its heap by the node's memory.
    Optional.ofNullable(launch.allocation().intent().grant().tasks().get(launch.task().name()))
        .map(share -> Cgroups.memoryLimit(share, ""))
        .filter(limit -> !limit.isEmpty())
        .ifPresent(limit -> arguments.add("-XX:MaxRAM=" + limit));
    arguments.addAll(config.jvmOptions());
    if (config.mainClass().isEmpty()) {
      arguments.addAll(List.of("-jar", config.jarPath()));
    } else {
      String path =
          Stream.of(config.jarPath(), config.classPath())
              .filter(part -> !part.isEmpty())
              .collect(Collectors.joining(":"));
      arguments.addAll(path.isEmpty() ? List.of() : List.of("-cp", path));
      arguments.add(config.mainClass());
    }
    arguments.addAll(config.args());
    Installation java = installation().orElseThrow(() -> StartException.permanent(missing()));
    return Invocation.commandOf(launch, java.home().resolve(PROGRAM).toString(), arguments);
  }

  @Override
  String workDir(Task task) {
    return JavaSpec.INSTANCE.config(task).workDir();
  }

  @Override
  List<Mount> mounts(Launch launch) {
    Stream<Mount> java =
        installation().stream()
            .map(Installation::home)
            .filter(home -> !Sandbox.shows(home))
            .map(home -> new Mount(home, home.toString(), true));
    return Stream.concat(super.mounts(launch).stream(), java).toList();
  }

  private String missing() {
    return chosenHome == null
        ? "no Java installation is on the agent's PATH; steppe.agent.java-home can name one"
        : "%s is no Java installation: it needs %s and a release file"
            .formatted(chosenHome, PROGRAM);
  }

  /** Looks each time, since upgrades move it. Its release file spares starting a JVM to ask. */
  private Optional<Installation> installation() {
    Stream<Path> programs =
        chosenHome != null
            ? Stream.of(chosenHome.resolve(PROGRAM))
            : HostTools.folders(System.getenv().getOrDefault("PATH", ""))
                .map(folder -> folder.resolve("java"));
    return programs.filter(HostTools::isProgram).findFirst().flatMap(JavaDriver::around);
  }

  private static Optional<Installation> around(Path program) {
    try {
      Path home = program.toRealPath().resolve("../..").normalize();
      // Java 8 keeps its runtime in a folder of the JDK.
      home =
          home.endsWith("jre") && !Files.exists(home.resolve("release"))
              ? home.resolve("..").normalize()
              : home;
      var release = new Properties();
      try (InputStream file = Files.newInputStream(home.resolve("release"))) {
        release.load(file);
      }
      return Optional.of(
          new Installation(
              home,
              release.getProperty("JAVA_VERSION", "").replace("\"", ""),
              release.getProperty("IMPLEMENTOR", "").replace("\"", "")));
    } catch (IOException none) {
      return Optional.empty();
    }
  }
}
