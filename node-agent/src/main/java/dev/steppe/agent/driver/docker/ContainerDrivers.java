package dev.steppe.agent.driver.docker;

import dev.steppe.agent.hook.AllocationHook;
import dev.steppe.agent.storage.DataFolder;
import dev.steppe.core.cluster.Node;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;

/** The node's {@code docker} and {@code podman} drivers. */
public record ContainerDrivers(List<DockerDriver> drivers) implements AutoCloseable {
  /** As {@link DockerDriver}'s constructor, it touches no engine yet. */
  public static ContainerDrivers create(
      DockerSettings docker,
      DockerSettings podman,
      DataFolder data,
      Supplier<Node> node,
      ImageOverride override)
      throws IOException {
    UUID id = data.identity().id();
    return new ContainerDrivers(
        List.of(
            new DockerDriver(EngineKind.DOCKER, docker, data.state(), id, node, override),
            new DockerDriver(EngineKind.PODMAN, podman, data.state(), id, node, override)));
  }

  /** The steps that give a group its own network. At most one of them acts on a group. */
  public List<AllocationHook> networks() {
    return drivers.stream().map(DockerDriver::networks).toList();
  }

  @Override
  public void close() throws IOException {
    for (DockerDriver driver : drivers) {
      driver.close();
    }
  }
}
