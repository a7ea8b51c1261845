package dev.steppe.benchmarks.load;

import dev.steppe.client.CertificateAuthority;
import dev.steppe.client.NodeClient;
import dev.steppe.client.SeenHistory;
import dev.steppe.core.cluster.NodeProfile;
import dev.steppe.core.cluster.Report;
import dev.steppe.core.cluster.TaskState;
import dev.steppe.wire.protocol.JobRef;
import dev.steppe.wire.protocol.NodeRegistration;
import dev.steppe.wire.protocol.NodeSession;
import dev.steppe.wire.protocol.ReportBatch;
import dev.steppe.wire.protocol.Work;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;

/** Speaks as an agent does, in the same three loops, and says that every task starts at once. */
final class SimulatedNode {
  /** What it needs of {@link Work}. Reading whole jobs would take the server's share of the CPU. */
  private record WorkSummary(long index, List<AssignmentSummary> assignments) {}

  private record AssignmentSummary(UUID id, JobRef job, boolean stop) {}

  private final UUID id = UUID.randomUUID();
  private final String secret = UUID.randomUUID().toString();
  private final boolean crashing;
  private final Server server;
  private final NodeClient client;
  private final NodeSession session;
  private final BlockingQueue<Map.Entry<UUID, Report>> outbox = new LinkedBlockingQueue<>();
  private final AtomicInteger running = new AtomicInteger();

  private volatile long lastHeartbeat = System.nanoTime();
  private volatile Duration longestSilence = Duration.ZERO;

  // Only the work loop uses these.
  private final Set<JobRef> jobs = new HashSet<>();
  private final Map<UUID, Report.Status> allocations = new HashMap<>();
  private long index;

  /** Registers the node. If it is {@code crashing}, each task has failed twice before it runs. */
  SimulatedNode(Server server, NodeProfile profile, boolean crashing) {
    this.crashing = crashing;
    // Nothing asks a simulated node for logs, so nothing listens there.
    var registration =
        new NodeRegistration(profile, "http://127.0.0.1:1", secret, null, null, server.joinToken());
    this.server = server;
    client =
        new NodeClient(
            server::address,
            new CertificateAuthority("").context(),
            id,
            secret,
            new SeenHistory(Optional.empty(), _ -> {}));
    session = server.retries().get(() -> client.register(registration));
  }

  void start(ClientThreads clients) {
    clients.repeat(this::heartbeat);
    clients.repeat(this::fetchWork);
    clients.repeat(this::sendReports);
  }

  UUID id() {
    return id;
  }

  /** The allocations that the server has been told are running, and not since that they ended. */
  int running() {
    return running.get();
  }

  /** The longest time between two answered heartbeats. */
  Duration longestSilence() {
    return longestSilence;
  }

  private void heartbeat() throws InterruptedException {
    server.retries().run(() -> client.heartbeat(session));
    long now = System.nanoTime();
    longestSilence = Duration.ofNanos(Math.max(longestSilence.toNanos(), now - lastHeartbeat));
    lastHeartbeat = now;
    Thread.sleep(session.heartbeatInterval());
  }

  private void fetchWork() {
    Set<UUID> unended = new HashSet<>(allocations.keySet());
    unended.removeIf(allocation -> allocations.get(allocation) != Report.Status.RUNNING);
    var request = new Work.Request(index, jobs, allocations.keySet(), unended);
    WorkSummary work =
        server.retries().get(() -> client.awaitWork(session, request, WorkSummary.class));
    index = work.index();
    work.assignments().forEach(this::apply);
  }

  private void apply(AssignmentSummary assignment) {
    jobs.add(assignment.job());
    Report.Status wanted = assignment.stop() ? Report.Status.COMPLETE : Report.Status.RUNNING;
    if (allocations.put(assignment.id(), wanted) != wanted) {
      outbox.add(Map.entry(assignment.id(), report(assignment, wanted)));
    }
  }

  private Report report(AssignmentSummary assignment, Report.Status status) {
    Instant now = Instant.now();
    boolean ended = status.ended();
    List<TaskState.Event> events =
        new ArrayList<>(
            List.of(new TaskState.Event(now, "Received", "Task received by client", Map.of())));
    int restarts = crashing ? 2 : 0;
    for (int i = 0; i < restarts; i++) {
      events.add(
          new TaskState.Event(
              now, TaskState.TERMINATED, "Exit Code: 1", Map.of(TaskState.Detail.EXIT_CODE, "1")));
      events.add(
          new TaskState.Event(
              now,
              TaskState.RESTARTING,
              "Task restarting",
              Map.of(TaskState.Detail.RESTART_REASON, "Restart within policy")));
    }
    events.add(new TaskState.Event(now, "Started", "Task started by client", Map.of()));
    var task =
        new TaskState(
            ended ? TaskState.Phase.DEAD : TaskState.Phase.RUNNING,
            false,
            restarts,
            now,
            ended ? now : null,
            null,
            events);
    return new Report(
        ended ? 2 : 1, status, assignment.job().version(), Map.of(Workload.TASK, task), Map.of());
  }

  private void sendReports() throws InterruptedException {
    List<Map.Entry<UUID, Report>> due = new ArrayList<>(List.of(outbox.take()));
    outbox.drainTo(due);
    Map<UUID, Report> batch = new HashMap<>();
    due.forEach(entry -> batch.put(entry.getKey(), entry.getValue()));
    server.retries().run(() -> client.report(session, new ReportBatch(batch)));
    due.forEach(entry -> running.addAndGet(entry.getValue().status().ended() ? -1 : 1));
  }
}
