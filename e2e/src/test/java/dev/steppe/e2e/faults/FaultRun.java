package dev.steppe.e2e.faults;

import static dev.steppe.e2e.harness.Waiting.eventually;

import dev.steppe.testing.TestServices;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Future;
import org.slf4j.LoggerFactory;

/**
 * Seeded faults on a cluster of real processes, under a stream of submits. See
 * docs/internals/faults.md.
 */
final class FaultRun implements AutoCloseable {
  private static final int MOST_AT_ONCE = 4;
  private static final Duration BETWEEN_STARTS = Duration.ofSeconds(1);

  private final long seed;
  private final Random random;
  private final FaultCluster cluster = TestServices.closeAtExit(new FaultCluster());
  private final BackgroundThreads background = new BackgroundThreads();
  private final Outages outages = new Outages();
  private final InvariantChecker history = new InvariantChecker(outages);
  private final ConsulChecker flaps = new ConsulChecker(history, outages);
  private final FaultInjector injector = new FaultInjector(cluster, outages, history::isDown);
  private final List<JobClient> clients = new ArrayList<>();
  private final Convergence convergence =
      new Convergence(cluster, clients, history, flaps, background);
  private final Map<Fault.Kind, Integer> done = new EnumMap<>(Fault.Kind.class);
  private int started;
  private Duration slowestRecovery = Duration.ZERO;

  /** Takes the number of faults and the seed. Start it with {@link PrivateNetwork#LAUNCHER}. */
  static void main(String[] arguments) {
    int exitCode = 1;
    try (var run = new FaultRun(Long.parseLong(arguments[1]))) {
      System.out.println(run.run(Integer.parseInt(arguments[0])));
      exitCode = 0;
    } catch (RuntimeException | AssertionError e) {
      LoggerFactory.getLogger(FaultRun.class).error("The run has failed", e);
    }
    System.exit(exitCode);
  }

  private FaultRun(long seed) {
    this.seed = seed;
    random = new Random(seed);
  }

  /** Throws at the first broken invariant. Otherwise, says what was done and seen. */
  String run(int faults) {
    try {
      start();
      // Faults that pile up leave little time for writes, so every other round spreads them out.
      for (boolean keepAServer = false; started < faults; keepAServer = !keepAServer) {
        clients.forEach(JobClient::resume);
        inject(Fault.round(Math.min(Fault.PER_ROUND, faults - started), random), keepAServer);
        converge();
        clients.forEach(JobClient::checkStored);
      }
    } catch (RuntimeException e) {
      try {
        cluster.dumpDatabase();
      } catch (IOException | RuntimeException | AssertionError away) {
        e.addSuppressed(away);
      }
      throw new AssertionError(
          "Seed %d failed after %d faults, with the logs in %s. %s"
              .formatted(seed, started, FaultCluster.logs(), e.getMessage()),
          e);
    }
    return """
    Seed %d: every invariant held through %s.
    Judged: %d acknowledged writes, %d answers to blocking queries, %d answers from Consul, %s.
    The slowest recovery took %d s.\
    """
        .formatted(
            seed,
            done,
            clients.stream().mapToInt(client -> client.writes.writeCount()).sum(),
            clients.stream().mapToInt(client -> client.writes.readCount()).sum(),
            flaps.checked(),
            history.summary(),
            slowestRecovery.toSeconds());
  }

  private void start() {
    say("Starting the cluster");
    cluster.start();
    background.repeat(new EventFeed(cluster.serverAddresses(), history)::follow);
    background.repeat(new ConsulFeed(cluster.backends.consul(), flaps)::ask);
    String periodic = Workload.PERIODIC.text(Workload.PERIODIC.first(), cluster.startLog());
    persist(() -> JobClient.register(cluster.address(), periodic));
    for (Workload workload : Workload.services()) {
      // What one client draws must not shift the faults.
      var client = new JobClient(workload, cluster, new Random(random.nextLong()));
      persist(() -> client.submitAtRest(cluster.address()));
      client.start(background);
      clients.add(client);
    }
    // So that there are healthy instances for the first fault to harm.
    flaps.checkUntil(convergence.await());
  }

  /** A cold server's first answers can take longer than a client waits. */
  private static void persist(Runnable submit) {
    eventually().ignoreException(UncheckedIOException.class).untilAsserted(submit::run);
  }

  /** Starts each fault as soon as it clashes with none that is under way. */
  private void inject(List<Fault> round, boolean keepAServer) {
    List<Fault> waiting = new ArrayList<>(round);
    var active = new IdentityHashMap<Future<?>, Fault>();
    while (!waiting.isEmpty() || !active.isEmpty()) {
      BackgroundThreads.pause(BETWEEN_STARTS);
      active.keySet().removeIf(Future::isDone);
      check();
      waiting.stream()
          .filter(_ -> active.size() < MOST_AT_ONCE)
          .filter(fault ->
              active.values().stream().noneMatch(other -> fault.clashesWith(other, keepAServer)))
          .findFirst()
          .ifPresent(fault -> {
            waiting.remove(fault);
            int number = ++started;
            active.put(background.start(() -> inject(number, fault)), fault);
            done.merge(fault.kind(), 1, Integer::sum);
          });
    }
  }

  private void inject(int number, Fault fault) {
    say(number + " " + fault);
    injector.inject(fault);
    say(number + " is over");
  }

  private void converge() {
    Instant calm = Instant.now();
    flaps.checkUntil(convergence.await());
    history.checkStarts(new TaskStartLog(cluster.startLog()).starts());
    check();
    Duration recovery = Duration.between(calm, Instant.now());
    slowestRecovery = Collections.max(List.of(slowestRecovery, recovery));
    say("Converged in %d s".formatted(recovery.toSeconds()));
  }

  private void check() {
    background.check();
    clients.forEach(client -> client.writes.checkReads());
  }

  private static void say(String what) {
    System.out.printf("%tT %s%n", LocalTime.now(ZoneId.systemDefault()), what);
  }

  @Override
  public void close() {
    background.close();
    cluster.close();
  }
}
