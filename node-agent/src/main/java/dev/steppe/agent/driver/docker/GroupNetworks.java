package dev.steppe.agent.driver.docker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steppe.agent.driver.Launch;
import dev.steppe.agent.driver.NetworkNamespace;
import dev.steppe.agent.driver.StartException;
import dev.steppe.agent.hook.AllocationHook;
import dev.steppe.agent.storage.Disk;
import dev.steppe.core.environment.Environment;
import dev.steppe.jobspec.driver.DockerConfig;
import dev.steppe.jobspec.driver.Drivers;
import dev.steppe.jobspec.job.TaskGroup;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * Gives a group its own network. A container that does nothing holds it and its published ports, so
 * it outlasts the agent and the restarts of the tasks that join it.
 */
record GroupNetworks(
    Engine engine,
    Images images,
    PauseImage ownImage,
    String otherImage,
    ContainerLabels labeller,
    GroupPorts ports)
    implements AllocationHook {
  private static final int MAX_HOSTS_BYTES = 64 * 1024;
  private static final String NOBODY = "65534:65534";

  @Override
  public Optional<NetworkNamespace> setUp(Subject subject)
      throws StartException, InterruptedException {
    if (!holds(subject)) {
      return Optional.empty();
    }
    String name = ContainerLabels.networkName(subject.allocation());
    try {
      Optional<JsonNode> holder =
          engine.inspect(name).filter(found -> found.at("/State/Running").asBoolean(false));
      JsonNode running = holder.isPresent() ? holder.get() : make(name, subject);
      return Optional.of(
          new NetworkNamespace(
              namespaceOf(running),
              running.path("Id").asString(),
              Container.addressOf(running, false).orElse("")));
    } catch (IOException e) {
      throw StartException.recoverable("Cannot set up the group's network: " + e.getMessage());
    }
  }

  @Override
  public void tearDown(Subject subject) throws IOException, InterruptedException {
    if (holds(subject) && Files.exists(marker(subject))) {
      engine.remove(ContainerLabels.networkName(subject.allocation()));
    }
  }

  /**
   * The engine knows no address that plugins gave, so its hosts file lacks the group's own name.
   */
  static void nameCniAddress(Engine engine, Launch launch)
      throws IOException, InterruptedException {
    NetworkNamespace network = launch.network();
    if (network == null
        || network.address().isEmpty()
        || launch.group().cniNetwork().isEmpty()
        || engine.kind().spec().joinsAnyNamespace()) {
      return;
    }
    JsonNode holder = engine.get("/containers/" + network.container() + "/json");
    Path hosts = Path.of(holder.path("HostsPath").asString());
    String entry = network.address() + "\t" + holder.at("/Config/Hostname").asString() + "\n";
    // The group's tasks can write to the file, and so make it any size.
    try (InputStream content = Files.newInputStream(hosts)) {
      if (!new String(content.readNBytes(MAX_HOSTS_BYTES), UTF_8).contains(entry)) {
        Files.writeString(hosts, entry, StandardOpenOption.APPEND);
      }
    }
  }

  private JsonNode make(String name, Subject subject)
      throws StartException, IOException, InterruptedException {
    var container = new EngineJson();
    if (otherImage.isEmpty()) {
      ownImage.provide();
      container.set("Image", PauseImage.NAME).set("Entrypoint", List.of(PauseImage.PROGRAM));
    } else {
      images.provide(otherImage);
      container.set("Image", Images.reference(otherImage));
    }
    EngineJson host =
        new EngineJson()
            .set("CapDrop", List.of("ALL"))
            .set("ReadonlyRootfs", true)
            .set("LogConfig", Map.of("Type", "none"));
    options(subject).addTo(container, host);
    container
        .set("User", NOBODY)
        .set("StopSignal", "SIGKILL")
        .set("Labels", labeller.labels(subject.allocation(), "", Map.of()))
        .set("HostConfig", host);
    Disk.replace(marker(subject), "");
    engine.remove(name);
    engine.run(name, container.fields());
    return engine.inspect(name).orElseThrow(() -> new IOException("its container has gone"));
  }

  private boolean holds(Subject subject) {
    return Drivers.holderOfNetwork(subject.group())
        .filter(engine.kind().spec()::equals)
        .isPresent();
  }

  /** Podman gives a namespace no file of its own if it connects it to nothing. */
  private static Path namespaceOf(JsonNode container) {
    String file = container.at("/NetworkSettings/SandboxKey").asString("");
    return Path.of(
        file.isEmpty() ? "/proc/%d/ns/net".formatted(container.at("/State/Pid").asLong()) : file);
  }

  /** In a CNI network the container only holds the namespace, and the plugins connect it. */
  private NetworkOptions options(Subject subject) {
    TaskGroup group = subject.group();
    boolean cni = group.cniNetwork().isPresent();
    // A task that joins by the namespace's path brings its own host name and resolver.
    boolean shared = !engine.kind().spec().joinsAnyNamespace();
    List<DockerConfig> joining =
        group.tasks().stream()
            .filter(task -> shared && task.driver().equals(engine.kind().driver()))
            .flatMap(task -> ports.containerOf(task, subject).stream())
            .filter(config -> config.networkMode().isEmpty())
            .toList();
    return new NetworkOptions(
        cni ? "none" : group.networkMode(),
        cni ? List.of() : ports.of(subject),
        shared ? group.networks() : List.of(),
        joining,
        Environment.ofGroup(subject.job(), subject.allocation(), ports.node().get()));
  }

  /** Says that the engine may hold something, so that no engine is needed where it cannot. */
  private static Path marker(Subject subject) {
    return subject.records().resolve("network");
  }
}
