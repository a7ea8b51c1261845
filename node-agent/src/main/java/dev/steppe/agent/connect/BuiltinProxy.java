package dev.steppe.agent.connect;

import dev.steppe.agent.driver.Launch;
import dev.steppe.agent.driver.NetworkNamespace;
import dev.steppe.agent.driver.StartException;
import dev.steppe.agent.host.LocalConsulAgent;
import dev.steppe.agent.socket.Listeners;
import dev.steppe.core.cluster.Grant.BoundPort;
import dev.steppe.core.service.ServiceInstance;
import dev.steppe.core.service.SidecarProxy;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.job.ExposePath;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** What Consul's built-in proxy needs from the agent while it runs. */
record BuiltinProxy(ProxyTask task, LocalConsulAgent consul, Listeners listeners) {
  static final List<String> ARGUMENTS = List.of("connect", "proxy");
  private static final Duration WATCH = Duration.ofSeconds(2);

  /** Starts serving it, and returns its variables. */
  Map<String, String> serve() throws IOException, StartException {
    Launch launch = task.launch();
    ServiceInstance registration = task.registration();
    SidecarProxy first = task.settings();
    String socket =
        ConnectTasks.offerConsul(
            launch,
            new ConsulApiProxy(
                consul, ConsulApiProxy.connectCallsOf(first.serviceName()), registration),
            listeners);
    exposePaths(launch);
    listeners.spawn(() -> restartOnChange(first));
    return Map.of("CONSUL_HTTP_ADDR", socket, "CONNECT_PROXY_ID", registration.id());
  }

  private void exposePaths(Launch launch) throws IOException, StartException {
    List<ExposePath> paths = task.sidecar().exposedPaths();
    NetworkNamespace network = launch.network();
    if (paths.isEmpty() || network == null) {
      return;
    }
    if (paths.stream().anyMatch(path -> path.protocol().equals("http2"))) {
      throw StartException.permanent(
          "Exposing a gRPC check or an http2 path needs Envoy, but this node runs Consul's built-in proxy");
    }
    requireAccess(network.path());
    for (String label : paths.stream().map(ExposePath::listenerPort).distinct().toList()) {
      BoundPort port =
          launch
              .allocation()
              .intent()
              .grant()
              .port(label)
              .orElseThrow(() ->
                  StartException.permanent(
                      "expose: the network has no port \"%s\"".formatted(label)));
      listeners.onPort(
          port.address(),
          port.value(),
          new ExposedPort(
              network.path(),
              () ->
                  task.settings().exposedPaths().stream()
                      .filter(path -> path.listenerPort() == port.inner())
                      .toList()));
    }
  }

  private static void requireAccess(Path namespace) throws StartException {
    if (!System.getProperty("os.name").equals("Linux")) {
      throw StartException.permanent("Exposing a path without Envoy needs Linux");
    }
    try {
      NamespaceSockets.open(namespace).close();
    } catch (IOException e) {
      throw StartException.permanent("Cannot expose a path without Envoy: " + e.getMessage());
    }
  }

  /** It reads its service's port only once, and that can be edited in place. */
  private void restartOnChange(SidecarProxy first) throws InterruptedException {
    while (Copy.with(task.settings(), SidecarProxy::exposedPaths, first.exposedPaths())
        .equals(first)) {
      Thread.sleep(WATCH);
    }
    task.control().restart("The service behind this proxy changed");
  }
}
