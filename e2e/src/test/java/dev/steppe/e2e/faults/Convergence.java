package dev.steppe.e2e.faults;

import static dev.steppe.e2e.harness.Waiting.eventually;

import dev.steppe.e2e.harness.Http;
import dev.steppe.testing.ConsulUser;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.awaitility.core.ConditionTimeoutException;
import tools.jackson.databind.JsonNode;

/** Waits, with no fault under way, until the cluster is what was last asked of it. */
record Convergence(
    FaultCluster cluster,
    List<JobClient> clients,
    InvariantChecker history,
    ConsulChecker flaps,
    BackgroundThreads background) {
  /** Three times the longest timeout that a fault can leave running. */
  private static final Duration LIMIT = Duration.ofSeconds(90);

  private static final Duration READ_TIMEOUT = Duration.ofSeconds(10);

  /** Returns a time up to which the history is known. */
  Instant await() {
    Instant calm = Instant.now();
    clients.forEach(JobClient::rest);
    cluster.roles().forEach(Role::requireAlive);
    Set<JobClient> submitted = new HashSet<>();
    var last = new AtomicReference<List<String>>(List.of());
    var asked = new AtomicReference<Instant>();
    try {
      eventually()
          .atMost(LIMIT)
          .pollInterval(Duration.ofMillis(500))
          .pollInSameThread()
          .until(() -> {
            background.check();
            asked.set(Instant.now());
            last.set(differences(calm, submitted));
            return last.get().isEmpty();
          });
    } catch (ConditionTimeoutException e) {
      throw new Violation("The cluster has not converged:%n%s", String.join("\n", last.get()));
    }
    return asked.get();
  }

  private List<String> differences(Instant calm, Set<JobClient> submitted) {
    List<String> found = new ArrayList<>();
    try {
      for (JobClient client : clients) {
        // A write that timed out may be applied long after a later one.
        if (!submitted.contains(client)
            || !Workload.tagOf(job(client)).equals(client.spec().tag())) {
          client.submitAtRest(serverOf(client));
          submitted.add(client);
        }
      }
      for (JobClient client : clients) {
        stateOf(client).differences().forEach(one -> found.add(client.workload.job + ", " + one));
      }
      List<String> nodes =
          get(cluster.address(), "/v1/nodes")
              .valueStream()
              .map(node -> node.required("Status").asString())
              .toList();
      if (!nodes.equals(Collections.nCopies(FaultCluster.NODES, "ready"))) {
        found.add("nodes: " + nodes);
      }
      found.addAll(unfinishedLaunches(calm));
    } catch (UncheckedIOException e) {
      found.add(e.getMessage());
    }
    return found;
  }

  /** Each server has half of the jobs, and so has to show that it commits. */
  private URI serverOf(JobClient client) {
    return cluster.serverAddresses().get(clients.indexOf(client) % 2);
  }

  private JsonNode job(JobClient client) {
    return get(serverOf(client), "/v1/job/" + client.workload.job);
  }

  private ServiceState stateOf(JobClient client) {
    String job = client.workload.job;
    URI server = serverOf(client);
    return new ServiceState(
        client.spec(),
        job(client).required("Version").asLong(),
        get(server, "/v1/job/" + job + "/deployment").path("Status").asString(),
        get(server, "/v1/job/" + job + "/allocations")
            .valueStream()
            .map(AllocationSnapshot::of)
            .filter(AllocationSnapshot::isLive)
            .collect(Collectors.toSet()),
        history.live().stream().filter(one -> one.job().equals(job)).collect(Collectors.toSet()),
        client.versionsSeen(),
        starts()
            .filter(start -> start.job().equals(job) && start.isRunning())
            .collect(Collectors.toMap(TaskStartLog.Start::allocation, TaskStartLog.Start::release)),
        new ConsulUser(cluster.consul())
            .instances(job).stream()
                .collect(
                    Collectors.toMap(
                        instance -> ConsulFeed.allocationOf(instance.id()),
                        instance ->
                            instance.passing() && !instance.checks().isEmpty()
                                ? String.join(" ", instance.tags())
                                : "not passing")),
        flaps.passing());
  }

  /** Launches must have resumed, and each that was made under the faults must have run. */
  private List<String> unfinishedLaunches(Instant calm) {
    Set<String> ran = starts().map(TaskStartLog.Start::job).collect(Collectors.toSet());
    List<String> found = new ArrayList<>();
    boolean resumed = false;
    for (JsonNode child :
        get(cluster.address(), "/v1/jobs?prefix=" + Workload.PERIODIC.job + "/")) {
      String id = child.required("ID").asString();
      if (InvariantChecker.secondOf(id) > calm.getEpochSecond()) {
        resumed |= ran.contains(id);
      } else if (!ran.contains(id) || !child.required("Status").asString().equals("dead")) {
        found.add(id + " has not run to its end");
      }
    }
    if (!resumed) {
      found.add("no launch has run since " + calm);
    }
    return found;
  }

  private Stream<TaskStartLog.Start> starts() {
    return new TaskStartLog(cluster.startLog()).starts().stream();
  }

  private static JsonNode get(URI server, String path) {
    return Http.json(UnreliableApi.get(server, path, READ_TIMEOUT));
  }
}
