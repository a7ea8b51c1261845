package dev.steppe.jobspec.driver;

import static java.util.Objects.requireNonNull;

import dev.steppe.jobspec.job.Network;
import dev.steppe.jobspec.job.Port;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.schema.Paths;
import dev.steppe.jobspec.text.Names;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Rules about containers' configs. A value with a reference in it is left for the node to judge.
 */
final class DockerRules {
  /** What a network namespace has only one of, however many tasks share it. */
  private static final Map<String, Function<DockerConfig, String>> ONE_PER_NETWORK =
      new TreeMap<>(
          Map.of(
              "hostname", DockerConfig::hostname,
              "macAddress", DockerConfig::macAddress,
              "ipv4Address", DockerConfig::ipv4Address,
              "ipv6Address", DockerConfig::ipv6Address));

  private DockerRules() {}

  static void check(ContainerSpec<?> spec, Task task, ConfigContext at) {
    DockerConfig config = spec.container(task);
    for (DockerForms.Flaw flaw : spec.flaws(task)) {
      String component = requireNonNull(spec.schema().inHcl(flaw.key())).name();
      at.errorIf(isLiteral(flaw.value()), component, flaw.problem());
    }
    ports(task, config, at);
    if (joinsGroup(config, at)) {
      ONE_PER_NETWORK.forEach((component, key) -> {
        if (component.equals("hostname")
            || (at.group().cniNetwork().isEmpty() && !spec.joinsAnyNamespace())) {
          agrees(config, at, component, key);
        } else if (!key.apply(config).isEmpty()) {
          at.error(
              component,
              "cannot be set for a task in this group's network, which chooses its own addresses");
        }
      });
    }
  }

  private static void ports(Task task, DockerConfig config, ConfigContext at) {
    List<String> own =
        task.resources().networks().stream()
            .flatMap(network -> network.ports().stream())
            .map(Port::label)
            .toList();
    for (String label : config.portMap().keySet()) {
      if (isLiteral(label) && !own.contains(label)) {
        unknownPort(
            config,
            at,
            "portMap",
            label,
            "the task's own network; map a group's port with ports and to.");
      }
    }
    if (config.ports().isEmpty()) {
      return;
    }
    List<String> known = Stream.concat(own.stream(), at.groupPorts().stream()).toList();
    for (String label : config.ports()) {
      if (isLiteral(label) && !known.contains(label)) {
        unknownPort(
            config, at, "ports", label, "the group or the task." + Names.didYouMean(label, known));
      }
    }
  }

  /** A task in its group's network publishes nothing itself, so Nomad runs it all the same. */
  private static void unknownPort(
      DockerConfig config, ConfigContext at, String component, String label, String network) {
    String problem = "names %s, which is no port of %s".formatted(Paths.quote(label), network);
    if (joinsGroup(config, at)) {
      at.warn(component, problem + " As in Nomad, this has no effect in a group's own network.");
    } else {
      at.error(component, problem);
    }
  }

  private static boolean joinsGroup(DockerConfig config, ConfigContext at) {
    return at.group().hasOwnNetwork() && config.networkMode().isEmpty();
  }

  private static void agrees(
      DockerConfig config, ConfigContext at, String component, Function<DockerConfig, String> key) {
    String own = key.apply(config);
    if (own.isEmpty() || !isLiteral(own)) {
      return;
    }
    Stream<String> ofNetwork =
        at.group().networks().stream()
            .map(Network::hostname)
            .filter(_ -> component.equals("hostname"));
    Stream<String> ofTasks =
        at.group().tasks().stream()
            .flatMap(task -> ContainerSpec.containerOf(task).stream())
            .filter(other -> other.networkMode().isEmpty())
            .map(key);
    Stream.concat(ofNetwork, ofTasks)
        .filter(value -> !value.isEmpty() && isLiteral(value))
        .findFirst()
        .filter(first -> !first.equals(own))
        .ifPresent(first ->
            at.error(
                component,
                "is %s, but the group's tasks share one network, which already has %s"
                    .formatted(Paths.quote(own), Paths.quote(first))));
  }

  private static boolean isLiteral(String value) {
    return !value.contains("${");
  }
}
