package dev.steppe.jobspec.driver;

import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.schema.BlockBuilder;
import java.util.stream.Stream;

/** Runs an image in a container of a Docker engine. */
public final class DockerSpec extends ContainerSpec<DockerConfig> {
  public static final DockerSpec INSTANCE = new DockerSpec();

  private DockerSpec() {
    super("docker", DockerConfig.class);
  }

  @Override
  void mergeAliases(BlockBuilder config) {
    config.set(
        "mount",
        Stream.concat(config.blocks("mount").stream(), config.blocks("mounts").stream()).toList());
  }

  @Override
  public DockerConfig container(Task task) {
    return config(task);
  }

  @Override
  public boolean joinsAnyNamespace() {
    return false;
  }
}
