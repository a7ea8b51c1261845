package dev.steppe.api.namespace;

import dev.steppe.api.platform.error.Refusal;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.Network;
import dev.steppe.jobspec.job.TaskGroup;
import dev.steppe.wire.cluster.NamespaceView;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A set of jobs and variables whose names are their own.
 *
 * @param quota the name of its quota, or empty
 */
public record Namespace(
    String name,
    String description,
    Map<String, String> meta,
    String quota,
    PoolRules pools,
    Choices drivers,
    Choices networkModes) {
  public Namespace {
    meta = Collections.unmodifiableMap(new TreeMap<>(meta));
    quota = Objects.requireNonNullElse(quota, "");
    pools = Objects.requireNonNullElse(pools, PoolRules.ANY);
    drivers = Objects.requireNonNullElse(drivers, Choices.ANY);
    networkModes = Objects.requireNonNullElse(networkModes, Choices.ANY);
  }

  /** With no limits. */
  public Namespace(String name, String description, Map<String, String> meta) {
    this(name, description, meta, "", PoolRules.ANY, Choices.ANY, Choices.ANY);
  }

  /**
   * In the meta, which Nomad's clients keep when they change a namespace, unlike a field of ours.
   */
  public boolean requiresApproval() {
    return meta.containsKey(NamespaceView.APPROVAL);
  }

  /**
   * Refuses a job that names a pool, driver or network mode that is not for this namespace.
   *
   * @param expanded the job with its sidecar tasks
   */
  public void admit(Job expanded) {
    Set<String> objections = new LinkedHashSet<>();
    if (!pools.permits(expanded.nodePool())) {
      objections.add(
          "Namespace \"%s\" does not allow node pool \"%s\". %s"
              .formatted(name, expanded.nodePool(), pools.describe()));
    }
    for (TaskGroup group : expanded.groups()) {
      group.tasks().stream()
          .filter(task -> !drivers.permits(task.driver()))
          .forEach(task ->
              objections.add(
                  "Namespace \"%s\" does not allow driver \"%s\", which task \"%s\" of group \"%s\" uses."
                      .formatted(name, task.driver(), task.name(), group.name())));
      modesOf(group)
          .filter(mode -> !networkModes.permits(mode))
          .forEach(mode ->
              objections.add(
                  "Namespace \"%s\" does not allow network mode \"%s\", which group \"%s\" uses."
                      .formatted(name, mode, group.name())));
    }
    if (!objections.isEmpty()) {
      throw Refusal.invalid(String.join("\n", objections));
    }
  }

  /** A group that has no network block is in host mode. */
  private static Stream<String> modesOf(TaskGroup group) {
    List<String> modes =
        Stream.concat(
                group.networks().stream(),
                group.tasks().stream().flatMap(task -> task.resources().networks().stream()))
            .map(Network::mode)
            .toList();
    return group.networks().isEmpty()
        ? Stream.concat(Stream.of("host"), modes.stream())
        : modes.stream();
  }
}
