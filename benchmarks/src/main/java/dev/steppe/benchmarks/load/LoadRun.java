package dev.steppe.benchmarks.load;

import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import tools.jackson.databind.JsonNode;

/** Fills a cluster, holds it at full load, and checks every answer that it times. */
final class LoadRun {
  private static final int SUBMITTERS = 4;
  private static final int JOINERS = 8;
  private static final int LARGE_PLAN = 1_000;
  private static final Duration BETWEEN_PLANS = Duration.ofMillis(200);

  private final Size size;
  private final Server server;
  private final Http api;
  private final Crowd crowd;
  private final List<SimulatedNode> nodes = new CopyOnWriteArrayList<>();
  private final Queue<Watcher> watchers = new ConcurrentLinkedQueue<>();
  private final long began = System.nanoTime();

  LoadRun(Size size, Server server, Crowd crowd) {
    this.size = size;
    this.server = server;
    this.api = server.api();
    this.crowd = crowd;
  }

  void run() throws InterruptedException {
    join();
    Map<String, Long> joined = readyNodes();
    place("Filling", 0, size.jobs());
    openQueries();

    long holdEnds = System.nanoTime() + size.hold().toNanos();
    place("At full load", size.jobs(), size.jobs() + size.extraJobs());
    planUntil(Math.max(holdEnds, System.nanoTime() + size.hold().toNanos() / 2));
    say("Heap in use after a full collection: %d MB".formatted(server.liveHeapMb()));

    checkAllocations();
    checkQueriesWake();
    // Going down and coming back would both have changed a node's index.
    LoadFailure.unless(readyNodes().equals(joined), "A node was counted as down");
    crowd.check();
    Duration silence =
        nodes.stream()
            .map(SimulatedNode::longestSilence)
            .max(Comparator.naturalOrder())
            .orElseThrow();
    say(
        "No node was lost. The longest gap between a node's heartbeats: %.1f s. Answers of 429 or 503: %d"
            .formatted(silence.toMillis() / 1e3, api.refusals()));
  }

  private void join() throws InterruptedException {
    crowd.share(
        0,
        size.nodes(),
        JOINERS,
        number -> {
          var node = new SimulatedNode(server, Workload.node(number, size.roomOfNode()));
          nodes.add(node);
          node.start(crowd);
        });
    say("%d nodes have joined".formatted(nodes.size()));
  }

  /** A submit is answered once its placements are committed; that they all run shows it. */
  private void place(String phase, int firstJob, int endJob) throws InterruptedException {
    long start = System.nanoTime();
    crowd.share(
        firstJob,
        endJob,
        SUBMITTERS,
        job -> api.post("/v1/jobs", Workload.service(Workload.jobId(job), size.count(), 0)));
    double committed = secondsSince(start);
    crowd.await(
        "every allocation to run",
        () -> nodes.stream().mapToInt(SimulatedNode::running).sum() == endJob * size.count());
    int placed = (endJob - firstJob) * size.count();
    say(
        "%s: %d placements committed in %.1f s (%.0f a second), all reported running after %.1f s"
            .formatted(phase, placed, committed, placed / committed, secondsSince(start)));
  }

  /** Half follow a node, and half a job's allocations. */
  private void openQueries() throws InterruptedException {
    crowd.share(
        0,
        size.queries(),
        JOINERS,
        number -> {
          String path =
              number % 2 == 0
                  ? allocationsOf(number / 2 % size.jobs())
                  : "/v1/node/" + nodes.get(number / 2 % size.nodes()).id();
          var watcher = new Watcher(api, path);
          watchers.add(watcher);
          watcher.start(crowd);
        });
    say("%d blocking queries are open".formatted(watchers.size()));
  }

  private void planUntil(long end) throws InterruptedException {
    var release = new Latencies();
    var newJob = new Latencies();
    int round = 0;
    do {
      String id = Workload.jobId(round++ % size.jobs());
      plan(
          release,
          id,
          Workload.service(id, size.count(), round),
          "DestructiveUpdate",
          size.count());
      plan(newJob, "new", Workload.smallService("new", LARGE_PLAN), "Place", LARGE_PLAN);
    } while (System.nanoTime() - end < 0);
    say("Plan of a release of %d instances: %s".formatted(size.count(), release.describe()));
    say("Plan of %d new instances: %s".formatted(LARGE_PLAN, newJob.describe()));
  }

  private void plan(Latencies latencies, String id, String request, String action, int expected)
      throws InterruptedException {
    JsonNode plan = latencies.time(() -> api.post("/v1/job/" + id + "/plan", request)).json();
    JsonNode totals = plan.at("/Annotations/DesiredTGUpdates/" + Workload.GROUP);
    LoadFailure.unless(
        plan.path("Verdict").asString().equals("changes")
            && totals.path(action).asInt() == expected,
        "The plan of %s is wrong: %s %s".formatted(id, plan.path("Verdict"), totals));
    crowd.check();
    Thread.sleep(BETWEEN_PLANS);
  }

  private void checkAllocations() {
    JsonNode jobs = api.get("/v1/jobs").json();
    LoadFailure.unless(jobs.size() == size.jobs() + size.extraJobs(), "Jobs are missing");
    for (JsonNode job : jobs) {
      JsonNode summary = job.at("/JobSummary/Summary/" + Workload.GROUP);
      LoadFailure.unless(
          summary.path("Running").asInt() == size.count()
              && summary.valueStream().mapToInt(JsonNode::asInt).sum() == size.count(),
          "%s does not run just its instances: %s".formatted(job.path("ID"), summary));
    }
    say("The server lists %d running allocations".formatted(jobs.size() * size.count()));
  }

  private void checkQueriesWake() throws InterruptedException {
    long stopped = api.delete("/v1/job/" + Workload.jobId(0)).json().path("Index").asLong();
    List<Watcher> concerned =
        watchers.stream().filter(watcher -> watcher.path().equals(allocationsOf(0))).toList();
    crowd.await(
        "the queries on a stopped job to be answered",
        () -> concerned.stream().allMatch(watcher -> watcher.index() >= stopped));
  }

  /** The modify index of each node, all of which must be ready. */
  private Map<String, Long> readyNodes() {
    Map<String, Long> ready = new HashMap<>();
    for (JsonNode node : api.get("/v1/nodes").json()) {
      if (node.path("Status").asString().equals("ready")) {
        ready.put(node.path("ID").asString(), node.path("ModifyIndex").asLong());
      }
    }
    LoadFailure.unless(
        ready.size() == size.nodes(), "Only %d nodes are ready".formatted(ready.size()));
    return ready;
  }

  private static String allocationsOf(int job) {
    return "/v1/job/" + Workload.jobId(job) + "/allocations";
  }

  private void say(String line) {
    System.out.printf(
        "[%3.0f s, server's CPU %3d s] %s%n",
        secondsSince(began), server.cpuTime().toSeconds(), line);
  }

  private static double secondsSince(long start) {
    return (System.nanoTime() - start) / 1e9;
  }
}
