package dev.steppe.jobspec.driver;

import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.schema.BlockBuilder;
import dev.steppe.jobspec.schema.BlockType;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * All that is known of a task driver away from the node: its config, what it needs of a node, and
 * how it isolates a task. Nothing else branches on a driver's name.
 *
 * @param <C> the record whose {@link dev.steppe.jobspec.job.Field}s declare its config
 */
public abstract class DriverSpec<C extends Record> {
  private final String name;
  private final Class<C> configType;
  private final FileIsolation isolation;

  DriverSpec(String name, Class<C> configType, FileIsolation isolation) {
    this.name = name;
    this.configType = configType;
    this.isolation = isolation;
  }

  /** What a task's {@code driver} says, and what a node advertises. */
  public final String name() {
    return name;
  }

  public final BlockType schema() {
    return BlockType.of(configType);
  }

  public final FileIsolation isolation() {
    return isolation;
  }

  /** A task's config, without any key that is at fault. */
  public final C config(Task task) {
    return decode(task.config(), "config", _ -> {});
  }

  /** As {@link #config}, telling what is wrong with the keys and their types. */
  public final C decode(Map<String, Object> config, String path, Consumer<ConfigError> errors) {
    BlockBuilder block = new ConfigDecoder(errors).decode(schema(), config, path);
    mergeAliases(block);
    return configType.cast(block.toRecord());
  }

  /** Moves what was written under another spelling of a key to that key. */
  void mergeAliases(BlockBuilder config) {}

  /** Applies the rules that the declarations of the config's fields cannot express. */
  public void validate(Task task, ConfigContext at) {}

  /** Whether its tasks never run as root: they may not ask to, and do not by default. */
  public boolean isUnprivileged() {
    return false;
  }

  /** Whether a command inside the task is as good as one on its node. */
  public boolean reachesNode(Task task) {
    return isolation == FileIsolation.NONE;
  }

  /** What the task's config needs that a node with these attributes does not offer. */
  public Function<Map<String, String>, List<String>> unmetNeeds(Task task) {
    return _ -> List.of();
  }

  public TaskNetwork network(Task task) {
    return TaskNetwork.OF_GROUP;
  }

  /** Whether it makes the network of a group in bridge or none mode, whatever runs in that. */
  boolean makesGroupNetworks() {
    return false;
  }

  /** Whether its tasks can enter a network namespace that the driver did not make. */
  public boolean joinsAnyNamespace() {
    return true;
  }

  /** The config that runs Envoy as a Connect sidecar; empty if a job has to give its own. */
  public Map<String, Object> sidecarConfig() {
    return Map.of();
  }

  /** Whether a task runs the program of {@link #sidecarConfig}, and none of its own. */
  public boolean runsDefaultSidecar(Task task) {
    return false;
  }
}
