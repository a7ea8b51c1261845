package dev.steppe.core.service;

import dev.steppe.jobspec.job.Copy;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * How a Connect sidecar stands in front of its service.
 *
 * @param config passed on to the proxy as it is
 */
public record SidecarProxy(
    String serviceName,
    String serviceId,
    String localAddress,
    int localPort,
    List<Upstream> upstreams,
    List<ExposedPath> exposedPaths,
    Map<String, Object> config) {

  /** A service that the proxy offers on a local port. Texts that are not set are empty. */
  public record Upstream(
      String name,
      String datacenter,
      String bindAddress,
      int bindPort,
      String meshGatewayMode,
      Map<String, Object> config) {
    public Upstream {
      config = Copy.sorted(config);
    }
  }

  /** An HTTP or gRPC path that the proxy serves without mutual TLS. */
  public record ExposedPath(String path, String protocol, int localPort, int listenerPort) {}

  public SidecarProxy {
    upstreams =
        upstreams.stream()
            .sorted(Comparator.comparing(Upstream::name).thenComparingInt(Upstream::bindPort))
            .toList();
    exposedPaths =
        exposedPaths.stream()
            .sorted(
                Comparator.comparing(ExposedPath::path).thenComparingInt(ExposedPath::listenerPort))
            .toList();
    config = Copy.sorted(config);
  }
}
