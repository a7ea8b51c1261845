package dev.steppe.agent.driver.docker;

import dev.steppe.agent.driver.Launch;
import dev.steppe.agent.driver.TaskProcess;
import dev.steppe.agent.driver.Usage;
import dev.steppe.agent.supervision.Exit;
import dev.steppe.jobspec.driver.Signal;
import dev.steppe.jobspec.job.Logs;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** A task's container, whether this agent started it or an earlier one did. */
final class Container implements TaskProcess {
  private static final Logger log = LoggerFactory.getLogger(Container.class);
  private static final Duration RETRY = Duration.ofSeconds(1);
  private static final Duration FILE_POLL = Duration.ofMillis(200);
  private static final Duration LAST_OUTPUT = Duration.ofSeconds(30);

  private final Engine engine;
  private final String name;
  private final Launch launch;
  private final Path cursors;
  private final JsonNode found;
  private final boolean prefersIpv6;
  private final CountDownLatch ended = new CountDownLatch(1);
  private volatile Logs limits;

  /** {@code found} is how the engine described it at first, if it was there at all. */
  Container(
      Engine engine,
      String name,
      Launch launch,
      Path cursors,
      Optional<JsonNode> found,
      boolean prefersIpv6) {
    this.engine = engine;
    this.name = name;
    this.launch = launch;
    this.cursors = cursors;
    this.found = found.orElse(MissingNode.getInstance());
    this.prefersIpv6 = prefersIpv6;
    this.limits = launch.task().logs();
  }

  /** Waits out an engine that does not answer, since its containers may well be running. */
  static <T> T retrying(String container, Engine.Call<T> call) throws InterruptedException {
    for (boolean first = true; ; first = false) {
      try {
        return call.make();
      } catch (IOException e) {
        if (first) {
          log.warn("Waiting for the engine, about {}: {}", container, e.getMessage());
        }
        Thread.sleep(RETRY);
      }
    }
  }

  /** A container's address on the first network that gave it one. */
  static Optional<String> addressOf(JsonNode container, boolean ipv6) {
    return container
        .at("/NetworkSettings/Networks")
        .valueStream()
        .map(network -> network.path(ipv6 ? "GlobalIPv6Address" : "IPAddress").asString(""))
        .filter(address -> !address.isEmpty())
        .findFirst();
  }

  @Override
  public Optional<String> address() {
    return addressOf(found, prefersIpv6);
  }

  @Override
  public Exit awaitExit() throws InterruptedException {
    if (found.isMissingNode()) {
      return new Exit.Interrupted();
    }
    Thread copier = Thread.startVirtualThread(this::copyLogs);
    try {
      Optional<JsonNode> last = retrying(name, this::awaitStop);
      ended.countDown();
      boolean _ = copier.join(LAST_OUTPUT);
      return last.map(this::exitOf).orElseGet(Exit.Unknown::new);
    } finally {
      copier.interrupt();
    }
  }

  @Override
  public void askToStop(String killSignal) throws InterruptedException {
    String ofImage = found.at("/Config/StopSignal").asString("");
    String signal =
        Signal.named(killSignal)
            .map(Signal::posixName)
            .orElse(ofImage.isEmpty() ? "TERM" : ofImage);
    insist(signal);
  }

  @Override
  public void signal(Signal signal) throws IOException, InterruptedException {
    if (signal != Signal.SIGNULL) {
      engine.signal(name, signal.posixName());
    }
  }

  @Override
  public void kill() {
    try {
      insist("KILL");
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void limitLogs(Logs logs) {
    limits = logs;
  }

  @Override
  public Optional<Usage> usage() throws IOException, InterruptedException {
    return engine
        .find("/containers/" + name + "/stats?stream=false&one-shot=true")
        .filter(stats -> stats.at("/memory_stats/usage").isNumber())
        .map(Container::usageIn);
  }

  /** As {@code docker stats} does, it leaves out the cache that the kernel can drop. */
  private static Usage usageIn(JsonNode stats) {
    JsonNode kinds = stats.at("/memory_stats/stats");
    long cache = kinds.path("total_inactive_file").asLong(kinds.path("inactive_file").asLong(0));
    return new Usage(
        Duration.ofNanos(stats.at("/cpu_stats/cpu_usage/total_usage").asLong(0)),
        Math.max(0, stats.at("/memory_stats/usage").asLong() - cache));
  }

  private void insist(String signal) throws InterruptedException {
    if (!signal.equals(Signal.SIGNULL.posixName())) {
      retrying(name, () -> ended.getCount() > 0 && engine.signal(name, signal));
    }
  }

  private Optional<JsonNode> awaitStop() throws IOException, InterruptedException {
    while (true) {
      Optional<JsonNode> container = engine.inspect(name);
      if (container.isEmpty() || !container.get().at("/State/Running").asBoolean(false)) {
        return container;
      }
      JsonNode _ = engine.post("/containers/" + name + "/wait", Map.of());
    }
  }

  private Exit exitOf(JsonNode container) {
    int code = container.at("/State/ExitCode").asInt();
    if (code != 0 && ContainerLabels.isFromEarlierBoot(container)) {
      return new Exit.Interrupted();
    }
    if (code != 0 && container.at("/State/OOMKilled").asBoolean(false)) {
      launch.events().outOfMemory();
    }
    return Exit.Code.of(code);
  }

  private void copyLogs() {
    if (limits.disabled() || found.at("/HostConfig/LogConfig/Type").asString("").equals("none")) {
      return;
    }
    boolean terminal = found.at("/Config/Tty").asBoolean(false);
    try (var logs = new ContainerLogs(engine, name, terminal, launch, cursors, () -> limits)) {
      Optional<PodmanLogFile> file = engine.kind().logFile(found);
      if (file.isPresent()) {
        copyFromFile(logs, file.get());
      } else {
        copyFromEngine(logs);
      }
    } catch (IOException e) {
      log.warn("Cannot copy the output of {}: {}", name, e.getMessage());
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
    }
  }

  private void copyFromFile(ContainerLogs logs, PodmanLogFile file)
      throws IOException, InterruptedException {
    try (file) {
      do {
        logs.copy(file);
      } while (!ended.await(FILE_POLL.toMillis(), TimeUnit.MILLISECONDS));
      logs.copy(file);
    }
  }

  private void copyFromEngine(ContainerLogs logs) throws IOException, InterruptedException {
    do {
      follow(logs);
    } while (!ended.await(RETRY.toMillis(), TimeUnit.MILLISECONDS));
    // Following can miss what a container wrote as it ended.
    logs.copy(false);
  }

  private void follow(ContainerLogs logs) throws EngineException, InterruptedException {
    try {
      logs.copy(true);
    } catch (EngineException refused) {
      throw refused;
    } catch (IOException outage) {
      log.debug("Lost the output of {} for now: {}", name, outage.getMessage());
    }
  }
}
