package dev.steppe.agent.driver.docker;

import dev.steppe.agent.driver.Driver;
import dev.steppe.agent.driver.Launch;
import dev.steppe.agent.driver.Mount;
import dev.steppe.agent.driver.StartException;
import dev.steppe.agent.driver.TaskCommand;
import dev.steppe.agent.driver.TaskFolders;
import dev.steppe.agent.driver.TaskProcess;
import dev.steppe.agent.hook.AllocationHook;
import dev.steppe.agent.storage.Disk;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.NodeProfile;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.job.Task;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

/**
 * Runs each run of a task as one container, named after it. The engine keeps the container and its
 * exit code until {@link #destroy}, so adoption needs only the name.
 */
public final class DockerDriver implements Driver, AutoCloseable {
  private static final String RUN_RECORD = "container-";
  private static final String STAND_IN = "/program";

  private final EngineKind kind;
  private final DockerSettings settings;
  private final Supplier<Node> node;
  private final ImageOverride override;
  private final Path pinned;
  private final Engine engine;
  private final EngineFingerprint state;
  private final PulledImages pulled;
  private final Images images;
  private final PauseImage pauseImage;
  private final ContainerLabels labeller;
  private volatile boolean healthy;

  /** It does not touch the engine yet, and asks for {@code node} only when it starts a task. */
  public DockerDriver(
      EngineKind kind,
      DockerSettings settings,
      Path stateFolder,
      UUID nodeId,
      Supplier<Node> node,
      ImageOverride override) {
    this.kind = kind;
    this.settings = settings;
    this.node = node;
    this.override = override;
    pinned = stateFolder.resolve("pinned");
    engine = new Engine(kind, settings.socket(kind).orElse(Path.of("/dev/null")));
    state = new EngineFingerprint(settings, engine);
    pulled = new PulledImages(engine, stateFolder.resolve(kind.pullsFile()));
    images = new Images(engine, pulled, new RegistryLogins(settings.authConfig()));
    pauseImage = new PauseImage(engine, images);
    labeller = new ContainerLabels(nodeId);
  }

  /** The step that gives a group its own network, for the tasks of any driver. */
  public AllocationHook networks() {
    return new GroupNetworks(
        engine,
        images,
        pauseImage,
        settings.pauseImage(),
        labeller,
        new GroupPorts(node, override));
  }

  /** Removes this node's containers whose allocation it no longer knows, and its unused images. */
  public void sweep(Predicate<UUID> known) throws IOException, InterruptedException {
    if (healthy) {
      labeller.sweep(engine, known);
      if (settings.removeImages()) {
        pulled.removeUnusedFor(settings.removeImagesAfter());
      }
    }
  }

  @Override
  public String name() {
    return kind.driver();
  }

  @Override
  public NodeProfile.Driver fingerprint() {
    NodeProfile.Driver found = state.refresh();
    healthy = found.healthy();
    return found;
  }

  @Override
  public Map<String, String> attributes() {
    return state.attributes();
  }

  @Override
  public Map<String, String> hostVariables(Task task, TaskFolders folders) {
    return TaskFolders.isolatedVariables();
  }

  @Override
  public void prepare(Launch launch) throws StartException, InterruptedException {
    if (!settings.enabled()) {
      throw StartException.permanent(name() + " is not enabled on this node");
    }
    Task task = allowedTask(launch);
    try {
      if (override.programFor(launch).isPresent()) {
        pauseImage.provide();
      } else {
        images.provide(kind.spec().container(task), task, launch);
      }
    } catch (IOException e) {
      throw StartException.recoverable("Cannot get the image: " + e.getMessage());
    }
  }

  @Override
  public TaskProcess start(Launch launch) throws StartException, InterruptedException {
    String name = containerName(launch, launch.run());
    try {
      Map<String, Object> definition = definition(launch);
      GroupNetworks.nameCniAddress(engine, launch);
      Files.createDirectories(launch.records());
      Files.write(runRecord(launch), new byte[0]);
      engine.run(name, definition);
    } catch (EngineException e) {
      String reason = "Cannot start the container: " + e.getMessage();
      throw e.is(EngineException.BAD_REQUEST)
          ? StartException.permanent(reason)
          : StartException.recoverable(reason);
    } catch (IOException e) {
      // The engine may have started it without being able to say so.
      Optional<TaskProcess> started =
          Files.exists(runRecord(launch)) ? adopt(launch) : Optional.empty();
      return started.orElseThrow(
          () -> StartException.recoverable("Cannot start the container: " + e.getMessage()));
    } finally {
      pins(launch).release();
    }
    return container(launch, Container.retrying(name, () -> engine.inspect(name)));
  }

  @Override
  public Optional<TaskProcess> adopt(Launch launch) throws InterruptedException {
    String name = containerName(launch, launch.run());
    return Container.retrying(
        name,
        () -> {
          Optional<JsonNode> found = engine.inspect(name);
          if (found.isPresent() && found.get().at("/State/Status").asString("").equals("created")) {
            Files.deleteIfExists(runRecord(launch));
            engine.remove(name);
            return Optional.empty();
          }
          return found.isEmpty() && !Files.exists(runRecord(launch))
              ? Optional.empty()
              : Optional.of(container(launch, found));
        });
  }

  @Override
  public TaskCommand exec(Launch launch, List<String> command, boolean terminal)
      throws StartException, InterruptedException {
    try {
      return ContainerCommand.start(engine, containerName(launch, launch.run()), command, terminal);
    } catch (IOException e) {
      throw StartException.recoverable("Cannot run the command: " + e.getMessage());
    }
  }

  /** The run's own record stays, as proof that it ran. */
  @Override
  public void destroy(Launch launch) throws IOException, InterruptedException {
    pins(launch).release();
    for (Path record : Disk.list(launch.records())) {
      String file = record.getFileName().toString();
      int run =
          file.matches(RUN_RECORD + "\\d+")
              ? Integer.parseInt(file.substring(RUN_RECORD.length()))
              : Integer.MAX_VALUE;
      if (run <= launch.run()) {
        engine.remove(containerName(launch, run));
      }
      if (run < launch.run()) {
        Files.deleteIfExists(record);
      }
    }
  }

  @Override
  public void close() throws IOException {
    engine.close();
  }

  /**
   * Validation and placement have asked too, but of a text whose references were not yet filled in.
   */
  private Task allowedTask(Launch launch) throws StartException {
    Task task = ConfigInterpolation.of(launch.task(), launch.environment());
    Optional<ImageOverride.Program> program = override.programFor(launch);
    if (program.isPresent()) {
      Map<String, Object> config = new HashMap<>(task.config());
      config.putAll(
          Map.of(
              "image",
              PauseImage.NAME,
              "entrypoint",
              List.of(STAND_IN),
              "command",
              "",
              "args",
              program.get().arguments()));
      task = Copy.with(task, Task::config, config);
    }
    List<String> refusals =
        new ArrayList<>(kind.spec().unmetNeeds(task).apply(settings.allowed(kind)));
    kind.spec().flaws(task).forEach(flaw -> refusals.add(flaw.key() + " " + flaw.problem()));
    if (!refusals.isEmpty()) {
      throw StartException.permanent(String.join("; ", refusals));
    }
    return task;
  }

  private Map<String, Object> definition(Launch launch) throws StartException, IOException {
    Task task = allowedTask(launch);
    List<Mount> files =
        override.programFor(launch).map(own -> new Mount(own.file(), STAND_IN, true)).stream()
            .toList();
    return new ContainerDefinition(
            kind, launch, task, kind.spec().container(task), node.get().profile(), labeller, files)
        .build(pins(launch));
  }

  private PinnedSources pins(Launch launch) {
    return new PinnedSources(pinned.resolve(containerName(launch, launch.run())));
  }

  private Container container(Launch launch, Optional<JsonNode> found) {
    return new Container(
        engine,
        containerName(launch, launch.run()),
        launch,
        runRecord(launch),
        found,
        kind.spec()
            .container(ConfigInterpolation.of(launch.task(), launch.environment()))
            .advertiseIpv6Address());
  }

  /** Made before the container. It also holds how far the output has been copied. */
  private static Path runRecord(Launch launch) {
    return launch.records().resolve(RUN_RECORD + launch.run());
  }

  private static String containerName(Launch launch, int run) {
    return ContainerLabels.containerName(launch.allocation(), launch.task().name(), run);
  }
}
