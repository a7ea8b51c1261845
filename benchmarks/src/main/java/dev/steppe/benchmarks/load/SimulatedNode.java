package dev.steppe.benchmarks.load;

import dev.steppe.core.cluster.NodeProfile;
import dev.steppe.core.cluster.Report;
import dev.steppe.core.cluster.TaskState;
import dev.steppe.wire.protocol.HistoryMark;
import dev.steppe.wire.protocol.JobRef;
import dev.steppe.wire.protocol.NodeRegistration;
import dev.steppe.wire.protocol.NodeSession;
import dev.steppe.wire.protocol.Protocol;
import dev.steppe.wire.protocol.ReportBatch;
import dev.steppe.wire.protocol.Work;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.json.JsonMapper;

/** Speaks as an agent does, in the same three loops, and says that every task starts at once. */
final class SimulatedNode {
  /** What it needs of {@link Work}. Reading whole jobs would take the server's share of the CPU. */
  private record WorkSummary(long index, List<AssignmentSummary> assignments) {}

  private record AssignmentSummary(UUID id, JobRef job, boolean stop, Instant createdAt) {}

  private interface Call {
    Connection.Answer make(String target, String headers, byte[] body, Duration timeout)
        throws IOException, InterruptedException;
  }

  private static final Duration TIMEOUT = Duration.ofSeconds(20);
  private static final ObjectReader WORK = JsonMapper.shared().readerFor(WorkSummary.class);

  private final UUID id = UUID.randomUUID();
  private final String secret = UUID.randomUUID().toString();
  private final boolean crashing;
  private final Server server;
  private final Connection poll;
  private final NodeSession session;
  private final BlockingQueue<Map.Entry<UUID, Report>> outbox = new LinkedBlockingQueue<>();
  private final AtomicInteger running = new AtomicInteger();

  private volatile @Nullable String seen;
  private volatile boolean dead;
  private volatile Instant lastPlaced = Instant.EPOCH;
  private volatile long lastHeartbeat = System.nanoTime();
  private volatile Duration longestSilence = Duration.ZERO;

  private final Set<JobRef> jobs = ConcurrentHashMap.newKeySet();

  // Only the work loop uses these.
  private final Map<UUID, Report.Status> allocations = new HashMap<>();
  private long index;
  private long recountDue = System.nanoTime();

  /** Registers the node. If it is {@code crashing}, each task has failed twice before it runs. */
  SimulatedNode(Server server, NodeProfile profile, boolean crashing) {
    this.crashing = crashing;
    // Nothing asks a simulated node for logs, so nothing listens there.
    var registration =
        new NodeRegistration(profile, "http://127.0.0.1:1", secret, null, null, server.joinToken());
    this.server = server;
    poll = new Connection(server.address());
    session =
        JsonMapper.shared()
            .readValue(
                call(server.reports()::post, Protocol.REGISTER, () -> registration, TIMEOUT),
                NodeSession.class);
  }

  void startHeartbeats(ClientThreads clients) {
    whileAlive(clients, this::heartbeat);
  }

  void startWorking(ClientThreads clients) {
    whileAlive(clients, this::fetchWork);
    whileAlive(clients, this::sendReports);
  }

  /** Falls silent, as in a power cut. */
  void die() {
    dead = true;
  }

  private void whileAlive(ClientThreads clients, ClientThreads.Step step) {
    clients.repeat(() -> {
      step.run();
      if (dead) {
        new CountDownLatch(1).await();
      }
    });
  }

  /** Sends what an agent would, and repeats it if the server is busy. */
  private String call(Call how, String route, Supplier<Object> message, Duration timeout) {
    return server
        .retries()
        .get(() -> {
          String headers =
              Protocol.SECRET_HEADER
                  + ": "
                  + secret
                  + "\r\n"
                  + Protocol.GENERATION_HEADER
                  + ": 1\r\n"
                  + (seen == null ? "" : HistoryMark.HEADER + ": " + seen + "\r\n");
          var answer =
              how.make(Protocol.path(id, route), headers, Protocol.encode(message.get()), timeout);
          if (!route.equals(Protocol.HEARTBEAT) && answer.headers().containsKey("retry-after")) {
            Thread.sleep(Duration.ofSeconds(Long.parseLong(answer.headers().get("retry-after"))));
          }
          Server.accepted(answer);
          seen = answer.headers().getOrDefault("x-steppe-history", seen);
          return answer.body();
        });
  }

  UUID id() {
    return id;
  }

  /** The allocations that the server has been told are running, and not since that they ended. */
  int running() {
    return running.get();
  }

  /** When the newest of its allocations was placed. */
  Instant lastPlaced() {
    return lastPlaced;
  }

  /** How many jobs it has been given. */
  int jobs() {
    return jobs.size();
  }

  /** The longest time between two answered heartbeats. */
  Duration longestSilence() {
    return longestSilence;
  }

  private void heartbeat() throws InterruptedException {
    call(server.heartbeats()::post, Protocol.HEARTBEAT, Map::of, session.heartbeatInterval());
    long now = System.nanoTime();
    longestSilence = Duration.ofNanos(Math.max(longestSilence.toNanos(), now - lastHeartbeat));
    lastHeartbeat = now;
    Thread.sleep(session.heartbeatInterval());
  }

  private void fetchWork() {
    Set<UUID> unended = new HashSet<>(allocations.keySet());
    unended.removeIf(allocation -> allocations.get(allocation) != Report.Status.RUNNING);
    // An agent asks for everything now and then, and after a failure.
    if (System.nanoTime() - recountDue >= 0) {
      recountDue = System.nanoTime() + Protocol.scattered(Protocol.RECOUNT).toNanos();
      index = 0;
    }
    var from = new AtomicLong(index);
    WorkSummary work =
        WORK.readValue(
            call(
                (target, headers, body, timeout) ->
                    poll.call("POST", target, headers, body, timeout),
                Protocol.WORK,
                () -> new Work.Request(from.getAndSet(0), jobs, allocations.keySet(), unended),
                Protocol.LONG_POLL.plus(TIMEOUT)));
    index = work.index();
    if (!dead) {
      work.assignments().forEach(this::apply);
    }
  }

  private void apply(AssignmentSummary assignment) {
    jobs.add(assignment.job());
    lastPlaced = Collections.max(List.of(lastPlaced, assignment.createdAt()));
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
    call(server.reports()::post, Protocol.REPORTS, () -> new ReportBatch(batch), TIMEOUT);
    due.forEach(entry -> running.addAndGet(entry.getValue().status().ended() ? -1 : 1));
  }
}
