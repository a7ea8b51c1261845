package dev.steppe.agent.driver.docker;

import dev.steppe.agent.driver.StartException;
import dev.steppe.jobspec.driver.ContainerSpec;
import dev.steppe.jobspec.driver.DockerForms;
import dev.steppe.jobspec.driver.DockerSpec;
import dev.steppe.jobspec.driver.PodmanConfig;
import dev.steppe.jobspec.driver.PodmanSpec;
import dev.steppe.jobspec.job.Task;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The engines that speak Docker's API, and how they differ. */
public enum EngineKind {
  DOCKER("Docker", DockerSpec.INSTANCE, "DOCKER_HOST", "pulled-images") {
    @Override
    Path usualSocket() {
      Path usual = Path.of("/var/run/docker.sock");
      return Stream.of(usual, Path.of(System.getProperty("user.home"), ".docker/run/docker.sock"))
          .filter(Files::exists)
          .findFirst()
          .orElse(usual);
    }

    @Override
    Map<String, String> logLimits() {
      return Map.of("max-size", "10m", "max-file", "2");
    }
  },

  PODMAN("Podman", PodmanSpec.INSTANCE, "CONTAINER_HOST", "pulled-podman-images") {
    @Override
    Path usualSocket() {
      String run =
          System.getProperty("user.name").equals("root")
              ? "/run"
              : System.getenv().getOrDefault("XDG_RUNTIME_DIR", "/run");
      return Path.of(run, "podman/podman.sock");
    }

    @Override
    Map<String, String> logLimits() {
      return Map.of("max-size", "20m");
    }

    @Override
    Optional<PodmanLogFile> logFile(JsonNode container) {
      return PodmanLogFile.of(container);
    }

    @Override
    String pullPath(String image, Task task) {
      PodmanConfig.Login login = PodmanSpec.INSTANCE.config(task).auth();
      // Docker's call cannot say this. Podman's own would look for a short name in other
      // registries.
      return login == null || login.tlsVerify() || RegistryLogins.isOnHub(image)
          ? super.pullPath(image, task)
          : "/v4.0.0/libpod/images/pull?tlsVerify=false&reference=" + Engine.escaped(image);
    }

    @Override
    void finish(Task task, EngineJson host) throws StartException {
      requirePlainMounts(host);
      PodmanConfig config = PodmanSpec.INSTANCE.config(task);
      Map<String, String> tmpfs = new TreeMap<>();
      for (String written : config.tmpfs()) {
        String[] parts = written.split(":", 2);
        tmpfs.put(parts[0], parts.length == 1 ? "" : parts[1]);
      }
      host.set("Tmpfs", tmpfs)
          .set("MemoryReservation", DockerForms.bytes(config.memoryReservation()).orElse(0L))
          .set(
              "MemorySwap",
              config.memorySwap().equals("-1")
                  ? -1
                  : DockerForms.bytes(config.memorySwap()).orElse(0L))
          .set("MemorySwappiness", config.memorySwappiness());
    }
  };

  private final String title;

  @SuppressWarnings("ImmutableEnumChecker") // A spec has no state.
  private final ContainerSpec<?> spec;

  private final String hostVariable;
  private final String pullsFile;

  EngineKind(String title, ContainerSpec<?> spec, String hostVariable, String pullsFile) {
    this.title = title;
    this.spec = spec;
    this.hostVariable = hostVariable;
    this.pullsFile = pullsFile;
  }

  /** Where it listens unless a setting or {@link #hostVariable} says otherwise. */
  abstract Path usualSocket();

  /** How much output the engine keeps for the agent to copy. */
  abstract Map<String, String> logLimits();

  /** The file to copy a container's output from, where that is safer than the API. */
  Optional<PodmanLogFile> logFile(JsonNode container) {
    return Optional.empty();
  }

  String pullPath(String image, Task task) {
    return Images.pullPath(image);
  }

  /**
   * Adds what the task's config says and a Docker config cannot, and refuses what the engine would
   * misread.
   */
  void finish(Task task, EngineJson host) throws StartException {}

  /**
   * Podman writes each mount as a line of CSV without quoting, so a path could add a source to it.
   */
  private static void requirePlainMounts(EngineJson host) throws StartException {
    for (JsonNode mount : JsonMapper.shared().valueToTree(host.fields()).path("Mounts")) {
      if (mount
          .valueStream()
          .anyMatch(value -> value.isString() && value.asString().matches("(?s).*[,\"\r\n].*"))) {
        throw StartException.permanent(
            "Podman cannot mount %s: its paths have a comma, a quote or a line break"
                .formatted(mount.path("Target")));
      }
    }
  }

  String title() {
    return title;
  }

  ContainerSpec<?> spec() {
    return spec;
  }

  String driver() {
    return spec.name();
  }

  String hostVariable() {
    return hostVariable;
  }

  /** In the agent's state folder, the list of the images that the node pulled. */
  String pullsFile() {
    return pullsFile;
  }
}
