package dev.steppe.agent.connect;

import dev.steppe.agent.driver.Launch;
import dev.steppe.agent.driver.StartException;
import dev.steppe.agent.host.LocalConsulAgent;
import dev.steppe.agent.socket.Listeners;
import dev.steppe.agent.storage.Disk;
import dev.steppe.core.cluster.NodeProfile;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.text.SavedText;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** What Envoy needs from the agent: a file to start from, and a way to Consul's gRPC port. */
record EnvoyProxy(
    ProxyTask task,
    ConnectSettings settings,
    LocalConsulAgent consul,
    NodeProfile node,
    Listeners listeners) {
  private static final String GRPC_SOCKET = "consul_grpc.sock";
  private static final String BOOTSTRAP = "envoy_bootstrap.json";
  private static final int FIRST_ADMIN_PORT = 19001;
  private static final Duration BOOTSTRAP_LIMIT = Duration.ofSeconds(60);

  /** For a Consul too old to say which Envoy it works with. */
  private static final String OLD_ENVOY = "1.11.2";

  /** Starts serving it, and returns its variables. */
  Map<String, String> serve() throws IOException, StartException {
    Launch launch = task.launch();
    String port = node.attributes().getOrDefault("consul.grpc", "");
    if (!port.matches("[1-9]\\d{0,4}")) {
      throw StartException.permanent(
          "Envoy needs ports.grpc or ports.grpc_tls in the node's Consul. Open it, or set the node's connect.proxy to builtin");
    }
    String host = URI.create(Objects.requireNonNull(node.consulAddress())).getHost();
    listeners.inAllocation(
        launch.folders().confined(),
        launch.folders().secrets().resolve(GRPC_SOCKET),
        connection -> relay(connection, new InetSocketAddress(host, Integer.parseInt(port))));
    return Map.of(
        "NOMAD_envoy_version",
        node.attributes().getOrDefault("consul.envoy_version", OLD_ENVOY),
        "NOMAD_ENVOY_ADMIN_ADDR_" + task.settings().serviceName().replace('-', '_'),
        adminAddress());
  }

  /** Consul's own program writes the file, since its form depends on Consul's version. */
  void writeBootstrap() throws IOException, StartException, InterruptedException {
    Launch launch = task.launch();
    Path scratch = Files.createTempDirectory(Path.of("/tmp"), "steppe-envoy");
    try (var api = new Listeners()) {
      api.onFile(
          scratch.resolve("consul"),
          new ConsulApiProxy(consul, request -> request.method.equals("GET"), task.registration()));
      Process process = bootstrapCommand(scratch).start();
      try {
        if (!process.waitFor(BOOTSTRAP_LIMIT) || process.exitValue() != 0) {
          throw StartException.recoverable(
              "consul connect envoy -bootstrap failed: "
                  + Files.readString(scratch.resolve("err")).strip());
        }
      } finally {
        process.destroyForcibly();
      }
      byte[] bootstrap = Files.readAllBytes(scratch.resolve("out"));
      launch
          .folders()
          .confined()
          .write(launch.folders().secrets().resolve(BOOTSTRAP), bootstrap, 0644, -1, -1);
    } finally {
      Disk.deleteTree(scratch);
    }
  }

  private ProcessBuilder bootstrapCommand(Path scratch) throws IOException, StartException {
    var command =
        new ProcessBuilder(
                settings.locateConsul().toString(),
                "connect",
                "envoy",
                "-bootstrap",
                "-proxy-id=" + task.registration().id(),
                "-http-addr=unix://" + scratch.resolve("consul"),
                "-grpc-addr=" + ConnectTasks.socketAddress(task.launch(), GRPC_SOCKET),
                "-admin-bind=" + adminAddress())
            .redirectOutput(scratch.resolve("out").toFile())
            .redirectError(scratch.resolve("err").toFile());
    if (node.attributes().containsKey(LocalConsulAgent.GRPC_TLS)) {
      // With it Envoy speaks TLS through the socket, whose bytes the agent only passes on.
      command.command().add("-grpc-ca-file=" + grpcAuthority());
    }
    // It copies the token that it is given into the file.
    command.environment().clear();
    Path token = settings.envoyTokenFile();
    if (token != null) {
      command
          .environment()
          .put(
              "CONSUL_HTTP_TOKEN",
              SavedText.decode(token.toString(), Files.readAllBytes(token)).strip());
    }
    return command;
  }

  private Path grpcAuthority() throws StartException {
    return Optional.ofNullable(settings.grpcCaFile())
        .or(consul::caFile)
        .orElseThrow(() ->
            StartException.permanent(
                "The node's Consul serves gRPC only over TLS. Give the node its authority, as connect.grpc-ca-file"));
  }

  /**
   * A loopback address that a task is unlikely to use, and a port for each of a group's proxies.
   */
  private String adminAddress() {
    List<String> proxies =
        task.launch().group().tasks().stream()
            .filter(other -> ProxyTask.sidecarOf(task.launch().group(), other).isPresent())
            .map(Task::name)
            .sorted()
            .toList();
    return "127.0.0.2:" + (FIRST_ADMIN_PORT + proxies.indexOf(task.launch().task().name()));
  }

  private void relay(SocketChannel envoy, InetSocketAddress grpc) throws IOException {
    try (SocketChannel server = SocketChannel.open(grpc)) {
      listeners.spawn(() -> {
        try (server) {
          Channels.newInputStream(envoy).transferTo(Channels.newOutputStream(server));
        }
      });
      Channels.newInputStream(server).transferTo(Channels.newOutputStream(envoy));
    }
  }
}
