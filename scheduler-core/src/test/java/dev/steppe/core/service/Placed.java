package dev.steppe.core.service;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Grant;
import dev.steppe.core.cluster.Intent;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.NodeProfile;
import dev.steppe.core.cluster.Report;
import dev.steppe.core.cluster.ServiceHealth;
import dev.steppe.core.cluster.TaskState;
import dev.steppe.core.cluster.TaskState.Phase;
import dev.steppe.jobspec.job.Job;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Group {@code g} on a node, with port {@code http} at 20001 and {@code admin} at 20002. */
public final class Placed {
  public static final UUID CLUSTER = new UUID(0, 1);
  public static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
  public static final Node NODE =
      new Node(
          new UUID(0, 2),
          new NodeProfile(
              "n1",
              "dc1",
              "default",
              "",
              "10.0.0.1",
              "http://127.0.0.1:8500",
              Map.of(),
              Map.of("rack", "r7"),
              Map.of(),
              new NodeProfile.Capacity(1000, 1, 1000, 1000, 20000, 32000)),
          Node.Status.READY,
          START,
          true,
          null);

  private static final Grant GRANT =
      new Grant(
          Map.of(),
          0,
          List.of(
              new Grant.BoundPort("http", "10.0.0.1", 20001, 0),
              new Grant.BoundPort("admin", "10.0.0.1", 20002, 90)));

  private Placed() {}

  /** With task {@code t} running. */
  public static Allocation running() {
    return with(Map.of("t", Phase.RUNNING), Map.of());
  }

  public static Allocation with(Map<String, Phase> phases, Map<String, Report.ProbeResult> probes) {
    Map<String, TaskState> tasks = new HashMap<>();
    phases.forEach((task, phase) ->
        tasks.put(task, new TaskState(phase, false, 0, START, null, null, List.of())));
    return new Allocation(
        new UUID(0, 3),
        new JobKey("default", "j"),
        "g",
        0,
        NODE.id(),
        START,
        null,
        Intent.run(0, Intent.Role.REGULAR, GRANT),
        new Report(1, Report.Status.RUNNING, 0, tasks, probes),
        ServiceHealth.NONE);
  }

  public static List<ServiceInstance> services(Job job) {
    return Services.of(CLUSTER, job, running(), NODE);
  }
}
