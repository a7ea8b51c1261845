package dev.steppe.core.placement;

import dev.steppe.core.cluster.Node;
import dev.steppe.core.job.TaskGroup;
import dev.steppe.core.job.driver.DockerConfig;
import dev.steppe.core.job.driver.DockerConsent;
import dev.steppe.core.job.driver.Drivers;
import java.util.ArrayList;
import java.util.List;

/** What a group needs a node's operator to have allowed or set up: consents and host networks. */
final class NodeOffers {
  private final List<DockerConfig> containers;
  private final List<WantedPort> ports;

  NodeOffers(TaskGroup group) {
    containers = group.tasks().stream().flatMap(task -> Drivers.docker(task).stream()).toList();
    ports = WantedPort.of(group);
  }

  List<Obstacle> lackedBy(Node node) {
    List<Obstacle> obstacles = new ArrayList<>();
    for (DockerConfig config : containers) {
      DockerConsent.refusals(config, node.profile().attributes())
          .forEach(why -> obstacles.add(Obstacle.filtered("docker consent", why)));
    }
    for (WantedPort wanted : ports) {
      if (wanted.addressOn(node).isEmpty()) {
        obstacles.add(
            Obstacle.filtered(
                "missing host network \"%s\"".formatted(wanted.port().hostNetwork()),
                "port %s needs it".formatted(wanted.port().label())));
      }
    }
    return obstacles;
  }
}
