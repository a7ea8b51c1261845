package dev.steppe.core.placement;

import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.NodeFeatures;
import dev.steppe.core.cluster.NodeProfile;
import dev.steppe.jobspec.driver.DriverSpec;
import dev.steppe.jobspec.driver.Drivers;
import dev.steppe.jobspec.feature.JobFeatures;
import dev.steppe.jobspec.job.Constraint;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.Service;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.job.TaskGroup;
import dev.steppe.jobspec.job.Vault;
import dev.steppe.jobspec.text.Names;
import dev.steppe.jobspec.text.Wildcards;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What a group asks of a node, whatever else runs there. */
public final class NodeFilter {

  private static final String EVERY_POOL = "all";

  private final String pool;
  private final List<String> datacenters;

  private final List<ConstraintMatcher> conditions;
  private final List<String> drivers;
  private final boolean needsConsul;
  private final List<String> vaults;
  private final HostRequirements requirements;
  private final Set<String> features;

  NodeFilter(Job job, TaskGroup group, Set<String> features) {
    this.features = features;
    pool = job.nodePool().isEmpty() ? "default" : job.nodePool();
    datacenters = job.datacenters().isEmpty() ? List.of("*") : job.datacenters();
    conditions =
        Stream.concat(job.constraints().stream(), constraintsOf(group))
            .filter(constraint -> !DistinctRule.isLimit(constraint))
            .distinct()
            .map(c -> new ConstraintMatcher(c.attribute(), c.operator(), c.value()))
            .toList();

    drivers =
        Stream.concat(
                group.tasks().stream().map(Task::driver),
                Drivers.holderOfNetwork(group).map(DriverSpec::name).stream())
            .distinct()
            .sorted()
            .toList();
    vaults =
        group.tasks().stream()
            .flatMap(task -> Stream.ofNullable(task.vault()))
            .map(Vault::cluster)
            .distinct()
            .sorted()
            .toList();
    requirements = new HostRequirements(group);
    needsConsul =
        group.allServices().stream().anyMatch(each -> each.provider() == Service.Provider.CONSUL);
  }

  /** Whether a node could be given the group, if it had room. */
  public static Predicate<Node> admitting(Job job, TaskGroup group) {
    var filter = new NodeFilter(job, group, JobFeatures.neededBy(job));
    return node -> filter.againstNewcomers(node).isEmpty();
  }

  static Stream<Constraint> constraintsOf(TaskGroup group) {
    return Stream.concat(
        group.constraints().stream(),
        group.tasks().stream().flatMap(task -> task.constraints().stream()));
  }

  boolean isInPool(Node node) {
    return pool.equals(EVERY_POOL) || pool.equals(node.profile().pool());
  }

  /** What keeps a new allocation off the node. */
  List<Obstacle> againstNewcomers(Node node) {
    List<Obstacle> obstacles = new ArrayList<>();
    if (!node.acceptsWork()) {
      String state =
          node.status() != Node.Status.READY
              ? "down"
              : node.drain() != null
                  ? "draining"
                  : node.diskProblem().filter(_ -> node.eligible()).orElse("ineligible");
      obstacles.add(Obstacle.unavailable("node status", state));
    }
    obstacles.addAll(againstResidents(node));
    for (String name : drivers) {
      NodeProfile.Driver driver = node.profile().drivers().get(name);
      if (driver == null || !driver.healthy()) {
        String why = driver == null ? "is not installed" : "is unhealthy: " + driver.description();
        obstacles.add(Obstacle.filtered("missing drivers", name + " " + why));
      }
    }
    if (needsConsul) {
      node.whyConsulIsUnserved()
          .ifPresent(why ->
              obstacles.add(
                  Obstacle.filtered(
                      "Consul sync", "nothing registers the node's services, as " + why)));
    }
    for (String cluster : vaults) {
      if (!node.profile().attributes().containsKey(NodeFeatures.vault(cluster))) {
        obstacles.add(
            Obstacle.filtered(
                "Vault cluster " + Names.quoted(cluster),
                "the node has no address for it: "
                    + (cluster.equals("default")
                        ? "start its agent with -vault-addr"
                        : "set steppe.vault.clusters.%s.address".formatted(cluster))));
      }
    }
    obstacles.addAll(requirements.lackedBy(node));
    return obstacles;
  }

  /** What forces an allocation off the node. A passing state of the node or a driver does not. */
  List<Obstacle> againstResidents(Node node) {
    List<Obstacle> obstacles = new ArrayList<>();
    if (!isInPool(node)) {
      obstacles.add(
          Obstacle.unavailable("node_pool = " + pool, "the node is in " + node.profile().pool()));
    }
    if (!isInDatacenters(node)) {
      obstacles.add(
          Obstacle.unavailable(
              "datacenters = " + datacenters, "the node is in " + node.profile().datacenter()));
    }
    for (ConstraintMatcher condition : conditions) {
      if (!condition.holdsOn(node)) {
        obstacles.add(condition.brokenBy(node));
      }
    }
    if (lacksConsul(node)) {
      obstacles.add(Obstacle.filtered("Consul agent", "the node has none"));
    }
    for (String feature : JobFeatures.lacking(features, NodeFeatures.of(node.profile()))) {
      obstacles.add(
          Obstacle.filtered(
              "agent support for " + feature, "the node's agent is too old: upgrade it"));
    }
    return obstacles;
  }

  private boolean isInDatacenters(Node node) {
    return datacenters.stream()
        .anyMatch(pattern -> Wildcards.matches(pattern, node.profile().datacenter()));
  }

  private boolean lacksConsul(Node node) {
    return needsConsul && node.profile().consulAddress() == null;
  }
}
