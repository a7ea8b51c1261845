package dev.steppe.jobspec.validate;

import dev.steppe.jobspec.driver.FileIsolation;
import dev.steppe.jobspec.job.Limits;
import dev.steppe.jobspec.job.Network;
import dev.steppe.jobspec.job.Port;
import dev.steppe.jobspec.job.Scaling;
import dev.steppe.jobspec.job.Service;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.job.TaskGroup;
import dev.steppe.jobspec.schema.Paths;
import java.util.HashMap;
import java.util.List;
import java.util.Set;

/** Rules about a group, its network and its volumes. */
final class GroupRules {
  private GroupRules() {}

  static void group(TaskGroup group, BlockContext at) {
    JobRules.name(group.name(), Limits.NAME_LENGTH, at, "name");
    JobRules.meta(group.meta(), at);
    at.errorIf(
        group.maxRunDuration() != null && !at.job().type().runsToCompletion(),
        "maxRunDuration",
        "is only for batch and sysbatch jobs");
    // A gateway's task is derived from its service.
    if (group.tasks().isEmpty()
        && group.services().stream()
            .map(Service::connect)
            .allMatch(connect -> connect == null || connect.gateway() == null)) {
      at.report("Missing argument", "tasks", "is required");
    }
    at.errorIf(
        at.job().type().runsOnEveryNode() && group.count() > 1,
        "count",
        "cannot be more than 1 in a "
            + at.job().type().wireName()
            + " job, which runs once on every node");
    at.blockErrorIf(
        group.tasks().stream().filter(Task::leader).count() > 1,
        "may have only one task with leader = true");
    at.blockErrorIf(
        group.allServices().stream().map(Service::provider).distinct().count() > 1,
        "must use one provider for all its services");
    at.children("networks").stream()
        .skip(1)
        .forEach(
            extra -> extra.blockError("is declared twice; put every port in one network block"));
    ServiceRules.unique(at);
  }

  static void scaling(Scaling scaling, BlockContext at) {
    if (at.isDirectlyIn(Task.class)) {
      at.blockErrorIf(
          !Set.of("vertical_cpu", "vertical_mem").contains(scaling.type()),
          "must have the label \"cpu\" or \"mem\"");
      return;
    }
    int count = at.group().count();
    at.errorIf(!scaling.type().equals("horizontal"), "type", "must be \"horizontal\" in a group");
    if (scaling.max() < scaling.min()) {
      at.error("max", "must be set, and at least min (" + scaling.min() + ")");
    } else {
      at.blockErrorIf(
          count < scaling.min() || count > scaling.max(),
          "allows "
              + scaling.min()
              + " to "
              + scaling.max()
              + " allocations, but count is "
              + count);
    }
  }

  static void network(Network network, BlockContext at) {
    String mode = network.mode();
    at.errorIf(
        !Set.of("host", "bridge", "none").contains(mode) && !mode.startsWith("cni/"),
        "mode",
        "must be host, bridge, none or cni/NAME, not " + Paths.quote(mode));
    CniRules.check(network, at);
    List<Task> users = at.within(Task.class).map(List::of).orElse(at.group().tasks());
    if (network.dns() != null) {
      users.stream()
          .filter(FileIsolation.NONE::appliesTo)
          .map(Task::driver)
          .distinct()
          .forEach(driver ->
              at.warn(
                  "dns",
                  "has no effect on a %s task, as in Nomad: it reads the node's /etc/resolv.conf"
                      .formatted(driver)));
    }
    var taken = new HashMap<String, Port>();
    for (BlockContext portBlock : at.children("ports")) {
      var port = (Port) portBlock.block();
      JobRules.name(port.label(), Limits.NAME_LENGTH, portBlock, "label");
      portBlock.errorIf(
          port.label().contains("="),
          "label",
          "is part of a variable's name, so it cannot contain \"=\"");
      Port first =
          port.isStatic() && !port.ignoreCollision()
              ? taken.putIfAbsent(port.hostNetwork() + ":" + port.staticPort(), port)
              : null;
      if (first != null) {
        portBlock.error(
            "staticPort",
            "is "
                + port.staticPort()
                + ", which port "
                + Paths.quote(first.label())
                + " already has");
      }
    }
  }
}
