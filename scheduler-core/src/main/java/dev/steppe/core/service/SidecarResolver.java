package dev.steppe.core.service;

import dev.steppe.core.job.ExposePath;
import dev.steppe.core.job.Proxy;
import dev.steppe.core.job.Service;
import dev.steppe.core.job.SidecarService;
import dev.steppe.core.job.Upstream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Makes a Connect proxy a service of its own, which Consul adds no default checks to. */
record SidecarResolver(Endpoints endpoints, Values values, String networkMode) {
  static final Proxy PLAIN_PROXY = new Proxy("", 0, List.of(), null, null, Map.of());

  private static final Duration CHECK_INTERVAL = Duration.ofSeconds(10);

  /** The label of the proxy's port, which is also the name of its task unless that is set. */
  static String defaultName(Service service) {
    return "connect-proxy-" + service.name();
  }

  static String portLabel(Service service, SidecarService sidecar) {
    return sidecar.port().isEmpty() ? defaultName(service) : sidecar.port();
  }

  ServiceInstance resolve(Service service, SidecarService sidecar, ServiceInstance parent) {
    String id = ServiceIds.sidecar(parent.id());
    String label = portLabel(service, sidecar);
    String host = endpoints.host(label);
    int port = endpoints.hostPort(label);
    List<CheckInstance> checks = new ArrayList<>();
    checks.add(
        check(id, "Connect Sidecar Aliasing " + parent.name(), new CheckTarget.Alias(parent.id())));
    if (!sidecar.disableDefaultTcpCheck()) {
      checks.add(check(id, "Connect Sidecar Listening", new CheckTarget.Tcp(host, port)));
    }
    return new ServiceInstance(
        id,
        ServiceInstance.Provider.CONSUL,
        parent.task(),
        parent.name() + "-sidecar-proxy",
        host,
        port,
        sidecar.tags().isEmpty() ? parent.tags() : values.tags(sidecar.tags()),
        false,
        sidecar.meta().isEmpty() ? parent.meta() : values.map(sidecar.meta()),
        ServiceInstance.Weights.EVEN,
        Map.of(),
        checks,
        "connect-proxy",
        false,
        proxy(service, sidecar.proxy() == null ? PLAIN_PROXY : sidecar.proxy(), parent, label));
  }

  private SidecarProxy proxy(Service service, Proxy proxy, ServiceInstance parent, String label) {
    Map<String, Object> config = values.settings(proxy.config());
    if (!networkMode.equals("host")) {
      // The registered address is the node's, which does not exist inside the group's network.
      config.putIfAbsent("bind_address", "0.0.0.0");
      config.putIfAbsent("bind_port", endpoints.innerPort(label));
    }
    List<ExposePath> paths = proxy.expose() == null ? List.of() : proxy.expose().paths();
    return new SidecarProxy(
        parent.name(),
        parent.id(),
        values.textOr(proxy.localServiceAddress(), "127.0.0.1"),
        proxy.localServicePort() > 0
            ? proxy.localServicePort()
            : endpoints.innerPort(values.text(service.port())),
        proxy.upstreams().stream().map(this::upstream).toList(),
        paths.stream().map(this::exposed).toList(),
        config);
  }

  private SidecarProxy.Upstream upstream(Upstream upstream) {
    return new SidecarProxy.Upstream(
        values.text(upstream.destinationName()),
        values.text(upstream.datacenter()),
        values.text(upstream.localBindAddress()),
        upstream.localBindPort(),
        upstream.meshGateway() == null ? "" : upstream.meshGateway().mode(),
        values.settings(upstream.config()));
  }

  private SidecarProxy.ExposedPath exposed(ExposePath path) {
    return new SidecarProxy.ExposedPath(
        values.text(path.path()),
        values.textOr(path.protocol(), "http"),
        path.localPathPort(),
        endpoints.innerPort(path.listenerPort()));
  }

  private static CheckInstance check(String serviceId, String name, CheckTarget target) {
    return new CheckInstance(
        ServiceIds.check(serviceId, name, target.type(), ""),
        name,
        target,
        CHECK_INTERVAL,
        CHECK_INTERVAL,
        CheckInstance.Thresholds.NONE,
        null,
        "",
        CheckInstance.OnUpdate.REQUIRE_HEALTHY,
        null);
  }
}
