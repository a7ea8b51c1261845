package dev.steppe.benchmarks.load;

import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeExecutor;
import dev.failsafe.RetryPolicy;
import dev.steppe.client.ApiException;
import dev.steppe.client.Servers;
import dev.steppe.client.SteppeClient;
import dev.steppe.dev.postgres.Database;
import dev.steppe.dev.process.Daemon;
import dev.steppe.dev.process.Ports;
import dev.steppe.dev.process.Programs;
import dev.steppe.wire.acl.BootstrapRequest;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.LongAdder;
import tools.jackson.databind.json.JsonMapper;

/** A real {@code steppe server} from this checkout, with access control on. */
final class Server implements AutoCloseable {
  private final Daemon daemon;

  private final URI address;
  private final String joinToken;
  private final LongAdder retried = new LongAdder();
  private final RetryPolicy<Object> retries =
      RetryPolicy.builder()
          .handle(IOException.class)
          .handleIf(failure -> failure instanceof ApiException e && e.isTransient())
          .withBackoff(Duration.ofMillis(100), Duration.ofSeconds(2))
          .withJitter(0.5)
          .withMaxAttempts(120)
          .onRetry(_ -> retried.increment())
          .build();
  private final String token;
  private final ConnectionPool heartbeats;
  private final ConnectionPool reports;
  private final SteppeClient api;

  private Server(Daemon daemon, URI address, String joinToken) {
    this.daemon = daemon;

    this.address = address;
    this.joinToken = joinToken;
    // With these, 10,000 nodes and 5,000 queries need fewer than 20,000 open files.
    this.heartbeats = new ConnectionPool(address, 1_000);
    this.reports = new ConnectionPool(address, 1_000);
    Servers servers = Servers.at(address.toString());
    this.token =
        new SteppeClient(servers, "", "", "")
            .acl()
            .bootstrap(new BootstrapRequest(null))
            .secretId();
    this.api = new SteppeClient(servers, "", "", token).retrying(retries);
  }

  static Server start(Path folder, Database database, int heapMb) throws IOException {
    Files.createDirectories(folder);
    String joinToken = UUID.randomUUID().toString();
    int port = Ports.free();
    String options = System.getenv().getOrDefault("STEPPE_JAVA_OPTS", "");
    List<String> command =
        List.of(
            "env",
            "STEPPE_JAVA_OPTS=%s -Xmx%dm".formatted(options, heapMb),
            Path.of("steppe").toAbsolutePath().toString(),
            "server",
            "-port=" + port,
            "-database-url=" + database.jdbcUrl(),
            "-database-user=" + database.user(),
            "-database-password-file="
                + Files.writeString(folder.resolve("password"), database.password()),
            "-join-token-file=" + Files.writeString(folder.resolve("join-token"), joinToken));
    URI address = URI.create("http://127.0.0.1:" + port);
    return new Server(
        Daemon.start("The server", folder, command, "TERM", () -> isReady(address)),
        address,
        joinToken);
  }

  /** The API, with a management token. */
  SteppeClient api() {
    return api;
  }

  String token() {
    return token;
  }

  URI address() {
    return address;
  }

  ConnectionPool heartbeats() {
    return heartbeats;
  }

  ConnectionPool reports() {
    return reports;
  }

  /**
   * Throws what {@link #retries} repeats if the server is busy, and fails the run on any other
   * refusal.
   */
  static Connection.Answer accepted(Connection.Answer answer) throws IOException {
    if (answer.status() == 429 || answer.status() == 503) {
      throw new IOException(answer.body());
    }
    if (answer.status() >= 300) {
      throw new LoadFailure("Refused: " + answer.body());
    }
    return answer;
  }

  /** How many requests wait on the server, by its own count. */
  int parked() {
    return retries()
        .get(() -> {
          try (var connection = new Connection(address)) {
            var answer =
                connection.call(
                    "GET",
                    "/actuator/metrics/steppe.http.parked",
                    authorization(),
                    new byte[0],
                    Duration.ofMinutes(1));
            return JsonMapper.shared()
                .readTree(accepted(answer).body())
                .at("/measurements/0/value")
                .asInt();
          }
        });
  }

  String authorization() {
    return "X-Nomad-Token: " + token + "\r\n";
  }

  /** Repeats a node's call if it fails, as an agent would. */
  FailsafeExecutor<Object> retries() {
    return Failsafe.with(retries);
  }

  /** How many requests of nodes and clients were refused or timed out, and so repeated. */
  long retried() {
    return retried.sum();
  }

  String joinToken() {
    return joinToken;
  }

  Duration cpuTime() {
    return daemon.process().orElseThrow().info().totalCpuDuration().orElseThrow();
  }

  /** The heap that a full collection leaves in use. */
  long liveHeapBytes() {
    Path jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
    String pid = Long.toString(daemon.process().orElseThrow().pid());
    String histogram = Programs.run(List.of(jcmd.toString(), pid, "GC.class_histogram"));
    // It ends with the total in bytes.
    return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ')).strip());
  }

  @Override
  public void close() {
    daemon.close();
  }

  private static boolean isReady(URI server) {
    try (var _ = server.resolve("/actuator/health/readiness").toURL().openStream()) {
      return true;
    } catch (IOException notYet) {
      return false;
    }
  }
}
