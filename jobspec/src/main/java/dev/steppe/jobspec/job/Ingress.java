package dev.steppe.jobspec.job;

import static dev.steppe.jobspec.job.Field.Secret.BY_NAME;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Lets traffic into a Connect mesh. */
public record Ingress(
    @Field(json = "TLS", doc = "TLS for every listener.") @Nullable Tls tls,
    @Field(hcl = "listener", doc = "A port on which traffic enters.") List<Listener> listeners) {

  public Ingress {
    listeners = List.copyOf(listeners);
  }

  /** A port on which traffic enters the mesh. */
  public record Listener(
      @Field(identity = true, min = 0, max = 65535, doc = "The port.") int port,
      @Field(byDefault = "tcp", doc = "`tcp`, `http`, `http2` or `grpc`.") String protocol,
      @Field(hcl = "service", doc = "A service that it leads to.") List<Route> services) {

    public Listener {
      services = List.copyOf(services);
    }
  }

  /** A service that a listener leads to. */
  public record Route(
      @Field(identity = true, required = true, doc = "The service's name.") String name,
      @Field(doc = "Host names that select it.") List<String> hosts,
      @Field(json = "TLS", doc = "TLS for this service.") @Nullable Tls tls,
      @Field(doc = "Edits to request headers.") @Nullable Headers requestHeaders,
      @Field(doc = "Edits to response headers.") @Nullable Headers responseHeaders,
      @Field(doc = "The most connections to it.") @Nullable Integer maxConnections,
      @Field(doc = "The most requests that may wait.") @Nullable Integer maxPendingRequests,
      @Field(doc = "The most requests at once.") @Nullable Integer maxConcurrentRequests) {

    public Route {
      hosts = List.copyOf(hosts);
    }
  }

  /** Edits to HTTP headers. */
  public record Headers(
      @Field(secret = BY_NAME, doc = "Headers to add.") Map<String, String> add,
      @Field(secret = BY_NAME, doc = "Headers to replace.") Map<String, String> set,
      @Field(doc = "Headers to remove.") List<String> remove) {

    public Headers {
      add = Copy.ordered(add);
      set = Copy.ordered(set);
      remove = List.copyOf(remove);
    }
  }

  /** TLS on an ingress gateway. */
  public record Tls(
      @Field(doc = "Turns TLS on.") boolean enabled,
      @Field(json = "TLSMinVersion", doc = "The oldest version accepted.") String tlsMinVersion,
      @Field(json = "TLSMaxVersion", doc = "The newest version accepted.") String tlsMaxVersion,
      @Field(ordered = true, doc = "The cipher suites accepted.") List<String> cipherSuites,
      @Field(json = "SDS", doc = "Where certificates come from.") @Nullable Sds sds) {

    public Tls {
      cipherSuites = List.copyOf(cipherSuites);
    }
  }

  /** A secret discovery service that supplies certificates. */
  public record Sds(
      @Field(doc = "The Envoy cluster that serves them.") String clusterName,
      @Field(doc = "The certificate's name there.") String certResource) {}
}
