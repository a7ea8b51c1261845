package dev.steppe.e2e.faults;

import dev.steppe.e2e.harness.Http;
import java.net.URI;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** Submits one job again and again, and follows it with a blocking query on each server. */
final class JobClient {
  private static final Duration SUBMIT_TIMEOUT = Duration.ofSeconds(3);
  private static final Duration MEAN_PAUSE = Duration.ofMillis(500);

  /** Longer than the cluster gets to converge, so a query that sleeps through a change shows. */
  private static final Duration QUERY_WAIT = Duration.ofMinutes(5);

  final Workload workload;
  final ConsistencyChecker writes;

  private final FaultCluster cluster;
  private final Random random;
  private final Map<URI, ConsistencyChecker.Read> lastReads = new ConcurrentHashMap<>();
  private Workload.Spec spec;
  private int preferred;
  private volatile boolean resting = true;

  JobClient(Workload workload, FaultCluster cluster, Random random) {
    this.workload = workload;
    this.cluster = cluster;
    this.random = random;
    writes = new ConsistencyChecker(workload.job);
    spec = workload.first();
  }

  /** Starts to follow the job, which must exist. Submits begin with {@link #resume}. */
  void start(BackgroundThreads background) {
    background.repeat(() -> {
      submitAnEdit();
      BackgroundThreads.pause(MEAN_PAUSE.multipliedBy(random.nextInt(200)).dividedBy(100));
    });
    cluster.serverAddresses().forEach(server -> background.repeat(() -> query(server)));
  }

  void resume() {
    resting = false;
  }

  void rest() {
    resting = true;
  }

  synchronized Workload.Spec spec() {
    return spec;
  }

  synchronized void submitAtRest(URI server) {
    submit(workload.restingAfter(spec), server);
  }

  /** The version that each server's blocking query has last shown. */
  List<Long> versionsSeen() {
    return cluster.serverAddresses().stream()
        .map(lastReads::get)
        .map(read -> read == null ? -1 : read.version())
        .toList();
  }

  void checkStored() {
    writes.checkStored(
        cluster
            .get("/v1/job/" + workload.job + "/versions")
            .path("Versions")
            .valueStream()
            .collect(Collectors.toMap(job -> job.path("Version").asLong(), Workload::tagOf)));
  }

  private synchronized void submitAnEdit() {
    if (!resting) {
      // A client mostly stays with a server that answers, and leaves one that does not.
      int chosen = preferred;
      preferred = 1 - chosen;
      submit(workload.after(spec, random), cluster.serverAddresses().get(chosen));
      if (random.nextInt(4) > 0) {
        preferred = chosen;
      }
    }
  }

  private void submit(Workload.Spec next, URI server) {
    spec = next;
    JsonNode answer = register(server, workload.text(next, cluster.startLog()));
    writes.acknowledged(
        new ConsistencyChecker.Write(
            next.tag(),
            answer.required("JobVersion").asLong(),
            answer.required("JobModifyIndex").asLong(),
            Instant.now()));
  }

  static JsonNode register(URI server, String text) {
    JsonNode job =
        UnreliableApi.put(server, "/v1/jobs/parse", Map.of("JobHCL", text), SUBMIT_TIMEOUT);
    return UnreliableApi.put(server, "/v1/jobs", Map.of("Job", job), SUBMIT_TIMEOUT);
  }

  private void query(URI server) {
    long asked = lastReads.containsKey(server) ? lastReads.get(server).index() : 0;
    Instant sent = Instant.now();
    String path =
        "/v1/job/%s?index=%d&wait=%ds".formatted(workload.job, asked, QUERY_WAIT.toSeconds());
    HttpResponse<String> answer = UnreliableApi.get(server, path, QUERY_WAIT.multipliedBy(2));
    var read =
        new ConsistencyChecker.Read(
            sent,
            asked,
            answer.headers().firstValueAsLong("X-Nomad-Index").orElseThrow(),
            Http.json(answer).required("Version").asLong());
    writes.answered(read);
    lastReads.put(server, read);
  }
}
