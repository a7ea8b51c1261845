package dev.steppe.core.service;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.steppe.jobspec.job.Copy;
import java.util.List;
import java.util.Map;

/** What a check probes. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
  @JsonSubTypes.Type(value = CheckTarget.Http.class, name = "http"),
  @JsonSubTypes.Type(value = CheckTarget.Tcp.class, name = "tcp"),
  @JsonSubTypes.Type(value = CheckTarget.Grpc.class, name = "grpc"),
  @JsonSubTypes.Type(value = CheckTarget.Script.class, name = "script"),
  @JsonSubTypes.Type(value = CheckTarget.Alias.class, name = "alias")
})
public sealed interface CheckTarget {

  /** How a server's certificate is checked; an empty {@code serverName} means the host. */
  record Tls(boolean skipVerify, String serverName) {
    public static final Tls VERIFIED = new Tls(false, "");
  }

  /** Passes on a 2xx answer, and warns on 429. */
  record Http(String url, String method, Map<String, List<String>> headers, String body, Tls tls)
      implements CheckTarget {
    public Http {
      headers = Copy.sorted(headers);
    }
  }

  /** Passes if a connection is accepted. */
  record Tcp(String host, int port) implements CheckTarget {}

  /** Passes if gRPC's health protocol answers SERVING; an empty service asks about the server. */
  record Grpc(String host, int port, String service, boolean useTls, Tls tls)
      implements CheckTarget {}

  /**
   * Runs in a task, whose variables the node fills in: exit code 0 passes, and 1 warns. Consul
   * holds a TTL check for it.
   */
  record Script(String task, String command, List<String> args) implements CheckTarget {
    public Script {
      args = List.copyOf(args);
    }
  }

  /** Mirrors the health of another instance. Only Consul evaluates it; a node does not probe it. */
  record Alias(String serviceId) implements CheckTarget {}

  /** The type's name, as a job file writes it. */
  default String type() {
    return switch (this) {
      case Http _ -> "http";
      case Tcp _ -> "tcp";
      case Grpc _ -> "grpc";
      case Script _ -> "script";
      case Alias _ -> "alias";
    };
  }
}
