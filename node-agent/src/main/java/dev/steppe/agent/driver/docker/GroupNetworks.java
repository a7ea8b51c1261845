package dev.steppe.agent.driver.docker;

import dev.steppe.agent.driver.NetworkNamespace;
import dev.steppe.agent.driver.StartException;
import dev.steppe.agent.driver.TaskFolders;
import dev.steppe.agent.hook.AllocationHook;
import dev.steppe.agent.storage.Disk;
import dev.steppe.core.cluster.Grant.BoundPort;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.environment.Environment;
import dev.steppe.jobspec.driver.DockerConfig;
import dev.steppe.jobspec.job.Task;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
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
    Supplier<Node> node,
    ImageOverride override)
    implements AllocationHook {
  private static final String NOBODY = "65534:65534";

  @Override
  public Optional<NetworkNamespace> setUp(Subject subject)
      throws StartException, InterruptedException {
    if (!subject.group().hasOwnNetwork()) {
      return Optional.empty();
    }
    String name = ContainerLabels.networkName(subject.allocation());
    try {
      Optional<JsonNode> holder =
          engine.inspect(name).filter(found -> found.at("/State/Running").asBoolean(false));
      JsonNode running = holder.isPresent() ? holder.get() : make(name, subject);
      return Optional.of(
          new NetworkNamespace(
              Path.of(running.at("/NetworkSettings/SandboxKey").asString()),
              running.path("Id").asString(),
              Container.addressOf(running, false).orElse("")));
    } catch (IOException e) {
      throw StartException.recoverable("Cannot set up the group's network: " + e.getMessage());
    }
  }

  @Override
  public void tearDown(Subject subject) throws IOException, InterruptedException {
    if (Files.exists(marker(subject))) {
      engine.remove(ContainerLabels.networkName(subject.allocation()));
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

  /** A task that names a network of its own stays out, and publishes its own ports. */
  private NetworkOptions options(Subject subject) {
    List<DockerConfig> joining = new ArrayList<>();
    List<BoundPort> ports = new ArrayList<>(subject.allocation().intent().grant().ports());
    Set<String> elsewhere = new HashSet<>(override.portsOfAgent(subject.group()));
    for (Task task : subject.group().tasks()) {
      if (task.driver().equals(DockerDriver.NAME)) {
        DockerConfig config =
            ConfigInterpolation.of(
                task,
                Environment.ofTask(
                    subject.job(),
                    subject.allocation(),
                    node.get(),
                    task,
                    TaskFolders.isolatedVariables()));
        if (config.networkMode().isEmpty()) {
          joining.add(config);
        } else {
          elsewhere.addAll(config.ports());
          ports.removeIf(port -> port.task().equals(task.name()));
        }
      }
    }
    ports.removeIf(port -> port.task().isEmpty() && elsewhere.contains(port.label()));
    return new NetworkOptions(
        subject.group().networkMode(),
        ports,
        subject.group().networks(),
        joining,
        Environment.ofGroup(subject.job(), subject.allocation(), node.get()));
  }

  /** Says that the engine may hold something, so that no engine is needed where it cannot. */
  private static Path marker(Subject subject) {
    return subject.records().resolve("network");
  }
}
