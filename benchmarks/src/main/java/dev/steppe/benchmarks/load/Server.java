package dev.steppe.benchmarks.load;

import dev.steppe.dev.postgres.Database;
import dev.steppe.dev.process.Daemon;
import dev.steppe.dev.process.Ports;
import dev.steppe.dev.process.Programs;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import tools.jackson.databind.JsonNode;

/** A real {@code steppe server} from this checkout, with access control on. */
final class Server implements AutoCloseable {
  private final Daemon daemon;
  private final ProcessHandle process;
  private final Http api;
  private final String joinToken;

  private Server(Daemon daemon, ProcessHandle process, Http api, String joinToken) {
    this.daemon = daemon;
    this.process = process;
    this.api = api;
    this.joinToken = joinToken;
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
    var stranger = new Http(URI.create("http://127.0.0.1:" + port));
    Daemon daemon = Daemon.start("The server", folder, command, "TERM", () -> isReady(stranger));
    String token = stranger.post("/v1/acl/bootstrap", "{}").json().path("SecretID").asString();
    return new Server(
        daemon,
        daemon.process().orElseThrow(),
        stranger.with(Map.of("X-Nomad-Token", token)),
        joinToken);
  }

  /** The API, with a management token. */
  Http api() {
    return api;
  }

  String joinToken() {
    return joinToken;
  }

  Duration cpuTime() {
    return process.info().totalCpuDuration().orElseThrow();
  }

  /** The heap that a full collection leaves in use. */
  long liveHeapMb() {
    Path jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
    Programs.run(List.of(jcmd.toString(), Long.toString(process.pid()), "GC.run"));
    JsonNode used = api.get("/actuator/metrics/jvm.memory.used?tag=area:heap").json();
    return (long) used.at("/measurements/0/value").asDouble() >> 20;
  }

  @Override
  public void close() {
    daemon.close();
  }

  private static boolean isReady(Http server) {
    try {
      server.get("/actuator/health/readiness");
      return true;
    } catch (LoadFailure notYet) {
      return false;
    }
  }
}
