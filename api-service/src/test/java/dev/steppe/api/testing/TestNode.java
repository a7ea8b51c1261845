package dev.steppe.api.testing;

import dev.steppe.api.allocation.AllocationReports;
import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.allocation.AssignedAllocation;
import dev.steppe.api.node.NodeSessions;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Intent;
import dev.steppe.core.cluster.NodeFeatures;
import dev.steppe.core.cluster.NodeProfile;
import dev.steppe.core.cluster.Report;
import dev.steppe.core.cluster.TaskState;
import dev.steppe.core.consul.ConsulAgent;
import dev.steppe.jobspec.job.Task;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** A node that runs nothing, and reports what the test tells it to. */
public final class TestNode {
  private final TestServer server;
  private final NodeSessions.Credentials credentials;

  private TestNode(TestServer server, NodeSessions.Credentials credentials) {
    this.server = server;
    this.credentials = credentials;
  }

  /** Registers a raw_exec node with that much memory, and plenty of everything else. */
  public static TestNode join(TestServer server, String datacenter, long memoryMb) {
    return join(server, datacenter, memoryMb, "http://127.0.0.1:1", "secret", "");
  }

  /** The same, for a server with access control on. */
  public static TestNode join(
      TestServer server,
      String datacenter,
      long memoryMb,
      String listener,
      String secret,
      String joinToken) {
    return join(server, datacenter, "default", memoryMb, listener, secret, joinToken, Map.of());
  }

  /** The same, where its agent announces all that this release can do. */
  public static TestNode joinCurrent(
      TestServer server, String datacenter, String listener, String joinToken) {
    return join(
        server,
        datacenter,
        "default",
        1000,
        listener,
        UUID.randomUUID().toString(),
        joinToken,
        NodeFeatures.announced());
  }

  /** Registers a node in that pool. */
  public static TestNode join(TestServer server, String datacenter, String pool) {
    return join(server, datacenter, pool, 1000, "http://127.0.0.1:1", "secret", "", Map.of());
  }

  private static TestNode join(
      TestServer server,
      String datacenter,
      String pool,
      long memoryMb,
      String listener,
      String secret,
      String joinToken,
      Map<String, String> features) {
    UUID id = UUID.randomUUID();
    Map<String, String> attributes = new HashMap<>(features);
    attributes.putAll(
        Map.of(
            "kernel.name",
            "linux",
            "driver.raw_exec",
            "1",
            "consul.version",
            "1.7.3",
            ConsulAgent.SYNCED_BY_NODE,
            "true"));
    var profile =
        new NodeProfile(
            datacenter + "-" + id.toString().substring(0, 4),
            datacenter,
            pool,
            "",
            "127.0.0.1",
            "http://127.0.0.1:1",
            attributes,
            Map.of(),
            Map.of("raw_exec", new NodeProfile.Driver(true, "Healthy")),
            new NodeProfile.Capacity(1_000_000, 8, memoryMb, 10_000_000, 20000, 32000));
    long generation =
        server
            .bean(NodeSessions.class)
            .register(
                new NodeSessions.Credentials(id, secret, 0),
                profile,
                new NodeSessions.Listener(listener, "token", null),
                joinToken);
    return new TestNode(server, new NodeSessions.Credentials(id, secret, generation));
  }

  public UUID id() {
    return credentials.node();
  }

  public NodeSessions.Credentials credentials() {
    return credentials;
  }

  /** The allocations here that have not ended. */
  public List<AssignedAllocation> work() {
    Allocations allocations = server.bean(Allocations.class);
    return allocations.assigned(allocations.holdingResourcesOn(List.of(id())));
  }

  /** Does as a healthy agent would, once: starts, updates or ends each allocation as it is told. */
  public void obey() {
    for (AssignedAllocation assigned : work()) {
      Allocation allocation = assigned.allocation();
      if (allocation.intent().desired() == Intent.Desired.STOP) {
        report(assigned, Report.Status.COMPLETE);
      } else if (allocation.report().appliedVersion() != allocation.intent().version()) {
        report(assigned, Report.Status.RUNNING);
      }
    }
  }

  public void report(AssignedAllocation assigned, Report.Status status) {
    report(assigned, status, List.of());
  }

  public void report(
      AssignedAllocation assigned, Report.Status status, List<TaskState.Event> events) {
    Allocation allocation = assigned.allocation();
    Instant now = Instant.now();
    Map<String, TaskState> tasks = new HashMap<>();
    for (Task task : assigned.job().group(allocation.group()).orElseThrow().tasks()) {
      TaskState before = allocation.report().tasks().get(task.name());
      tasks.put(
          task.name(),
          new TaskState(
              status.ended() ? TaskState.Phase.DEAD : TaskState.Phase.RUNNING,
              status == Report.Status.FAILED,
              0,
              before == null ? now : before.startedAt(),
              status.ended() ? now : null,
              null,
              events));
    }
    var report =
        new Report(
            allocation.report().sequence() + 1,
            status,
            allocation.intent().version(),
            tasks,
            Map.of());
    server.bean(AllocationReports.class).record(id(), Map.of(allocation.id(), report));
  }
}
