package dev.steppe.agent.connect;

import static java.util.stream.Collectors.toSet;

import dev.steppe.agent.driver.Launch;
import dev.steppe.agent.driver.StartException;
import dev.steppe.agent.driver.docker.ImageOverride;
import dev.steppe.agent.hook.PrestartHook;
import dev.steppe.agent.hook.TaskControl;
import dev.steppe.agent.host.LocalConsulAgent;
import dev.steppe.agent.socket.Listeners;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.environment.Environment;
import dev.steppe.jobspec.connect.ConnectExpansion;
import dev.steppe.jobspec.connect.Sidecar;
import dev.steppe.jobspec.driver.FileIsolation;
import dev.steppe.jobspec.job.ExposePath;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.job.TaskGroup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Serves the tasks that take part in the mesh: proxies, and those that speak Connect themselves.
 */
public record ConnectTasks(ConnectSettings settings, LocalConsulAgent consul, Supplier<Node> node)
    implements PrestartHook, ImageOverride {
  private static final String HTTP_SOCKET = "consul_http.sock";
  private static final String CONSUL_ADDRESS = "CONSUL_HTTP_ADDR";

  @Override
  public Optional<Program> programFor(Launch launch) throws StartException {
    return runsBuiltin(launch.group(), launch.task())
        ? Optional.of(new Program(settings.locateConsul(), BuiltinProxy.ARGUMENTS))
        : Optional.empty();
  }

  @Override
  public Set<String> portsOfAgent(TaskGroup group) {
    return group.tasks().stream()
        .filter(task -> runsBuiltin(group, task))
        .flatMap(task -> ProxyTask.sidecarOf(group, task).stream())
        .flatMap(sidecar -> sidecar.exposedPaths().stream())
        .map(ExposePath::listenerPort)
        .collect(toSet());
  }

  /**
   * Puts the proxy of Consul's API in the task's secrets folder, and returns its address as the
   * task sees it.
   */
  static String offerConsul(Launch launch, ConsulApiProxy api, Listeners listeners)
      throws IOException {
    listeners.inAllocation(
        launch.folders().confined(), launch.folders().secrets().resolve(HTTP_SOCKET), api);
    return socketAddress(launch, HTTP_SOCKET);
  }

  static String socketAddress(Launch launch, String name) {
    return launch.environment().interpolate("unix://${NOMAD_SECRETS_DIR}/" + name);
  }

  @Override
  public Prepared prepare(Launch launch, TaskControl control, boolean running)
      throws StartException, InterruptedException {
    Optional<Sidecar> sidecar = ProxyTask.sidecarOf(launch.group(), launch.task());
    if (sidecar.isEmpty() && !launch.task().kind().startsWith(ConnectExpansion.NATIVE_KIND)) {
      return Prepared.NOTHING;
    }
    var listeners = new Listeners();
    try {
      return new Prepared(
          sidecar.isPresent()
              ? serveProxy(new ProxyTask(launch, sidecar.get(), control), listeners, running)
              : serveNative(launch, listeners),
          listeners::close);
    } catch (IOException e) {
      listeners.close();
      throw StartException.recoverable("Cannot join the task to the mesh: " + e);
    } catch (StartException | InterruptedException | RuntimeException e) {
      listeners.close();
      throw e;
    }
  }

  private Map<String, String> serveProxy(ProxyTask task, Listeners listeners, boolean running)
      throws IOException, StartException, InterruptedException {
    // The node's setting may have changed since a running proxy was started.
    Path builtin = Files.createDirectories(task.launch().records()).resolve("builtin-proxy");
    if (!running) {
      Files.deleteIfExists(builtin);
      if (runsBuiltin(task.launch().group(), task.launch().task())) {
        Files.createFile(builtin);
      }
    }
    if (Files.exists(builtin)) {
      return new BuiltinProxy(task, consul, listeners).serve();
    }
    var envoy = new EnvoyProxy(task, settings, consul, node.get().profile(), listeners);
    Map<String, String> variables = envoy.serve();
    if (!running) {
      envoy.writeBootstrap();
    }
    return variables;
  }

  private Map<String, String> serveNative(Launch launch, Listeners listeners) throws IOException {
    Task task = launch.task();
    if (task.env().containsKey(CONSUL_ADDRESS)) {
      return Map.of();
    }
    String address = node.get().profile().consulAddress();
    // Such a task's folder has a path that is too long for a socket.
    if (address != null && launch.network() == null && FileIsolation.NONE.appliesTo(task)) {
      return Map.of(CONSUL_ADDRESS, address);
    }
    // As the servers resolved it. The task's own variables could make it any name.
    String service =
        Environment.ofGroup(launch.job(), launch.allocation(), node.get())
            .interpolate(task.kind().substring(ConnectExpansion.NATIVE_KIND.length()));
    var api = new ConsulApiProxy(consul, ConsulApiProxy.connectCallsOf(service), null);
    return Map.of(CONSUL_ADDRESS, offerConsul(launch, api, listeners));
  }

  private boolean runsBuiltin(TaskGroup group, Task task) {
    return settings.proxy() == ConnectSettings.Proxy.BUILTIN
        && Sidecar.runsInjectedProgram(task)
        && ProxyTask.sidecarOf(group, task).isPresent();
  }
}
