package dev.steppe.benchmarks.load;

import dev.steppe.client.SteppeClient;
import dev.steppe.wire.job.JobStub;
import dev.steppe.wire.job.JobSummaryView;
import dev.steppe.wire.job.RegisterRequest;
import dev.steppe.wire.json.JobDocument;
import dev.steppe.wire.node.DrainRequest;
import dev.steppe.wire.plan.MaintenancePlan;
import dev.steppe.wire.plan.NodePlanRequest;
import dev.steppe.wire.plan.PlanRequest;
import dev.steppe.wire.plan.PlanResponse;
import dev.steppe.wire.plan.PlanResponse.DesiredUpdates;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Fills a cluster, holds it at full load, and checks every answer that it times. */
final class LoadRun {

  private static final int JOINERS = 8;

  /** For a condition that the server has to be asked about. */
  private static final Duration SLOWLY = Duration.ofSeconds(2);

  /** With -pages, the tasks of one node in this many are in a crash loop. */
  private static final int CRASHING_EVERY = 20;

  private static final int LARGE_PLAN = 1_000;
  private static final Duration BETWEEN_PLANS = Duration.ofMillis(200);

  private final LoadSize size;
  private final Server server;
  private final SteppeClient api;
  private final ClientThreads clients;
  private final List<SimulatedNode> nodes = new CopyOnWriteArrayList<>();
  private final Queue<BlockingQueryLoop> watchers = new ConcurrentLinkedQueue<>();
  private final long began = System.nanoTime();

  LoadRun(LoadSize size, Server server, ClientThreads clients) {
    this.size = size;
    this.server = server;
    this.api = server.api();
    this.clients = clients;
  }

  void run() throws InterruptedException {
    join();
    place("Filling", 0, size.jobs);
    if (size.pages) {
      awaitDeployments();
      new PageTimes(server).run(this::say);
      return;
    }
    awaitDeployments();
    openQueries();
    long holdEnds = System.nanoTime() + TimeUnit.SECONDS.toNanos(size.holdSeconds);
    place("At full load", size.jobs, size.jobs + size.extraJobs());
    planUntil(
        Math.max(holdEnds, System.nanoTime() + TimeUnit.SECONDS.toNanos(size.holdSeconds) / 2));
    say("Heap in use after a full collection: %d MB".formatted(server.liveHeapBytes() >> 20));

    checkAllocations();
    checkNodesStayedUp();
    clients.check();
    Duration silence =
        nodes.stream()
            .map(SimulatedNode::longestSilence)
            .max(Comparator.naturalOrder())
            .orElseThrow();
    say(
        "No node was lost. The longest gap between a node's heartbeats: %.1f s"
            .formatted(silence.toMillis() / 1e3));
    loseNodes();
    checkQueriesWake();
  }

  private void awaitDeployments() throws InterruptedException {
    clients.await(
        "the deployments to end",
        SLOWLY,
        () ->
            api.deployments().list().get().stream()
                .allMatch(each -> each.status().equals("successful")));
    say("Every deployment has succeeded");
  }

  /** Starts requests that wait, and says what each adds to the heap. */
  private void startWaiting(String what, int count, Runnable start) throws InterruptedException {
    int parked = server.parked();
    long before = server.liveHeapBytes();
    start.run();
    // At any moment a few have run out, and are being answered or asked again.
    int renewing = (parked + count) / 100;
    clients.await(what + " to wait", SLOWLY, () -> server.parked() >= parked + count - renewing);
    say(
        "%d %s are waiting, and take %.1f KB each"
            .formatted(count, what, (server.liveHeapBytes() - before) / 1024.0 / count));
  }

  /** All of them have work, and they are spread over the fleet. */
  private void loseNodes() throws InterruptedException {
    List<SimulatedNode> busy = nodes.stream().filter(node -> node.running() > 0).toList();
    int lost = Math.min(size.lostNodes(), busy.size());
    Set<SimulatedNode> dying =
        IntStream.range(0, lost)
            .mapToObj(n -> busy.get(n * busy.size() / lost))
            .collect(Collectors.toSet());
    int all = running();

    dying.forEach(SimulatedNode::die);
    nodes.removeAll(dying);
    int missing = all - running();

    clients.await("the lost allocations to run again", () -> running() == all);
    Instant ran = Instant.now();
    Instant placed =
        nodes.stream().map(SimulatedNode::lastPlaced).max(Comparator.naturalOrder()).orElseThrow();
    LongSummaryStatistics down =
        dying.stream()
            .mapToLong(node -> api.nodes().info(node.id().toString()).get().statusUpdatedAt())
            .summaryStatistics();
    say(
        "%d nodes were counted down within %d s. From the first, their %d allocations were placed after %d s, and ran after %d s"
            .formatted(
                lost,
                down.getMax() - down.getMin(),
                missing,
                placed.getEpochSecond() - down.getMin(),
                ran.getEpochSecond() - down.getMin()));
    checkNodesStayedUp();
  }

  private int running() {
    return nodes.stream().mapToInt(SimulatedNode::running).sum();
  }

  private void join() throws InterruptedException {
    clients.share(
        0,
        size.nodes,
        JOINERS,
        number -> {
          var node =
              new SimulatedNode(
                  server,
                  Workload.node(number, size.roomOfNode()),
                  size.pages && number % CRASHING_EVERY == 0);
          nodes.add(node);
          node.startHeartbeats(clients);
        });
    say("%d nodes have joined".formatted(nodes.size()));
    startWaiting(
        "nodes' polls", size.nodes, () -> nodes.forEach(node -> node.startWorking(clients)));
  }

  /** A submit is answered once its placements are committed; that they all run shows it. */
  private void place(String phase, int firstJob, int endJob) throws InterruptedException {
    long start = System.nanoTime();
    clients.share(
        firstJob,
        endJob,
        size.submitters,
        job ->
            submit(
                size.pages
                    ? Workload.registered(Workload.jobId(job), size.count)
                    : Workload.service(Workload.jobId(job), size.count, 0)));
    double committed = secondsSince(start);
    clients.await("every allocation to run", () -> running() == endJob * size.count);
    int placed = (endJob - firstJob) * size.count;
    say(
        "%s: %d placements committed in %.1f s (%.0f a second), all reported running after %.1f s"
            .formatted(phase, placed, committed, placed / committed, secondsSince(start)));
  }

  private void submit(JobDocument job) {
    api.jobs().register(new RegisterRequest(job, null, false, 0, false, false, 0, null));
  }

  /** Half follow a node, and half a job's allocations. */
  private void openQueries() throws InterruptedException {
    clients.share(
        0,
        size.queries,
        JOINERS,
        number -> {
          var watcher =
              new BlockingQueryLoop(
                  server,
                  number % 2 == 0
                      ? allocationsOf(number / 2 % size.jobs)
                      : "/v1/node/" + nodes.get(number / 2 % size.nodes).id());
          watcher.disconnect();
          watchers.add(watcher);
        });
    startWaiting(
        "blocking queries",
        size.queries,
        () -> watchers.forEach(watcher -> watcher.start(clients)));
  }

  private static String allocationsOf(int job) {
    return "/v1/job/%s/allocations".formatted(Workload.jobId(job));
  }

  private void planUntil(long end) throws InterruptedException {
    var release = new Latencies();
    var newJob = new Latencies();
    var drain = new Latencies();
    List<SimulatedNode> busy = nodes.stream().filter(node -> node.running() > 0).toList();
    int round = 0;
    do {
      String id = Workload.jobId(round++ % size.jobs);
      plan(
          release,
          id,
          Workload.service(id, size.count, round),
          DesiredUpdates::destructiveUpdate,
          size.count);
      plan(
          newJob,
          "new",
          Workload.smallService("new", LARGE_PLAN),
          DesiredUpdates::place,
          LARGE_PLAN);
      planDrain(drain, busy.get(round * 7 % busy.size()));
    } while (System.nanoTime() - end < 0);
    say("Plan of a node's drain: " + drain.describe());
    say("Plan of a release of %d instances: %s".formatted(size.count, release.describe()));
    say("Plan of %d new instances: %s".formatted(LARGE_PLAN, newJob.describe()));
  }

  private void plan(
      Latencies latencies,
      String id,
      JobDocument job,
      ToIntFunction<DesiredUpdates> action,
      int expected)
      throws InterruptedException {
    var request = new PlanRequest(job, true, false, false, false, 0, null);
    PlanResponse plan = latencies.time(() -> api.jobs().plan(id, request)).value();
    DesiredUpdates totals = plan.annotations().desiredTgUpdates().get(Workload.GROUP);
    LoadFailure.unless(
        plan.verdict().equals("changes") && totals != null && action.applyAsInt(totals) == expected,
        "The plan of %s is wrong: %s %s".formatted(id, plan.verdict(), totals));
    clients.check();
    Thread.sleep(BETWEEN_PLANS);
  }

  private void planDrain(Latencies latencies, SimulatedNode node) throws InterruptedException {
    var request =
        new NodePlanRequest(
            List.of(node.id().toString()),
            new DrainRequest.DrainSpec(Duration.ofHours(1).toNanos(), false),
            false);
    MaintenancePlan plan = latencies.time(() -> api.nodes().plan(request)).value();
    LoadFailure.unless(
        plan.jobs().size() == node.jobs() && plan.outages() == 0,
        "The plan of a drain names %d jobs of %d, and %d outages"
            .formatted(plan.jobs().size(), node.jobs(), plan.outages()));
    Thread.sleep(BETWEEN_PLANS);
  }

  private void checkAllocations() {
    List<JobStub> jobs = api.jobs().list().get();
    LoadFailure.unless(jobs.size() == size.jobs + size.extraJobs(), "Jobs are missing");
    var allRunning = new JobSummaryView.GroupSummary(0, 0, size.count, 0, 0, 0, 0);
    for (JobStub job : jobs) {
      var summary = job.jobSummary().summary().get(Workload.GROUP);
      LoadFailure.unless(
          allRunning.equals(summary),
          "%s does not run just its instances: %s".formatted(job.id(), summary));
    }
    say("The server lists %d running allocations".formatted(jobs.size() * size.count));
  }

  private void checkQueriesWake() throws InterruptedException {
    long stopped = api.jobs().stop(Workload.jobId(0), false, false).index();
    List<BlockingQueryLoop> concerned =
        watchers.stream().filter(watcher -> watcher.path().equals(allocationsOf(0))).toList();
    clients.await(
        "the queries on a stopped job to be answered",
        () -> concerned.stream().allMatch(watcher -> watcher.index() >= stopped));
  }

  /** Going down, and coming back too, would have changed a node since it joined. */
  private void checkNodesStayedUp() {
    long unchanged =
        api.nodes().list().get().stream()
            .filter(node -> node.status().equals("ready"))
            .filter(node -> node.modifyIndex() == node.createIndex())
            .count();
    LoadFailure.unless(
        unchanged == nodes.size(),
        "%d living nodes were counted as down".formatted(nodes.size() - unchanged));
  }

  private void say(String line) {
    System.out.printf(
        "[%3.0f s; CPU of the server %3d s, of the generator %3d s; %d requests repeated] %s%n",
        secondsSince(began),
        server.cpuTime().toSeconds(),
        ProcessHandle.current().info().totalCpuDuration().orElseThrow().toSeconds(),
        server.retried(),
        line);
  }

  private static double secondsSince(long start) {
    return (System.nanoTime() - start) / 1e9;
  }
}
