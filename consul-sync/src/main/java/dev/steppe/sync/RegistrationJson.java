package dev.steppe.sync;

import dev.steppe.core.consul.Write;
import dev.steppe.core.service.CheckInstance;
import dev.steppe.core.service.CheckTarget;
import dev.steppe.core.service.ServiceInstance;
import dev.steppe.core.service.SidecarProxy;
import dev.steppe.jobspec.text.HostPort;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The body of a registration. Unset fields are left out, as an older agent refuses newer ones. */
final class RegistrationJson {
  /** Leaves a script check time for one late run, and for a restart of its node's agent. */
  private static final Duration TTL_MARGIN = Duration.ofSeconds(31);

  private RegistrationJson() {}

  static Map<String, Object> of(Write.Register write) {
    ServiceInstance service = write.service();
    Fields addresses = new Fields();
    service.taggedAddresses().forEach((name, endpoint) -> addresses.set(name, address(endpoint)));
    return new Fields()
        .set("ID", service.id())
        .set("Name", service.name())
        .set("Kind", service.kind())
        .set("Address", service.address())
        .set("Port", service.port())
        .set("Tags", service.tags())
        .set("EnableTagOverride", service.tagOverride())
        .set("Meta", service.meta())
        .set(
            "Weights",
            Map.of("Passing", service.weights().passing(), "Warning", service.weights().warning()))
        .set("TaggedAddresses", addresses.values)
        .set("Connect", service.connectNative() ? Map.of("Native", true) : null)
        .set("Proxy", service.proxy() == null ? null : proxy(service.proxy()))
        .set("Checks", write.checks().stream().map(RegistrationJson::check).toList())
        .values;
  }

  private static Map<String, Object> address(String endpoint) {
    int colon = endpoint.lastIndexOf(':');
    return Map.of(
        "Address", endpoint.substring(0, colon).replaceAll("^\\[|]$", ""),
        "Port", Integer.parseInt(endpoint.substring(colon + 1)));
  }

  private static Map<String, Object> check(Write.SentCheck sent) {
    CheckInstance check = sent.check();
    Fields fields =
        new Fields()
            .set("CheckID", check.id())
            .set("Name", check.name())
            .set("Notes", sent.notes())
            .set(
                "Status",
                sent.status() == null ? null : sent.status().name().toLowerCase(Locale.ROOT));
    return switch (check.target()) {
      case CheckTarget.Http http ->
          probed(fields, check, http.tls())
              .set("HTTP", http.url())
              .set("Method", http.method())
              .set("Header", http.headers())
              .set("Body", http.body())
              .values;
      case CheckTarget.Tcp tcp ->
          probed(fields, check, CheckTarget.Tls.VERIFIED)
              .set("TCP", HostPort.of(tcp.host(), tcp.port()))
              .values;
      case CheckTarget.Grpc grpc ->
          probed(fields, check, grpc.tls())
              .set(
                  "GRPC",
                  HostPort.of(grpc.host(), grpc.port())
                      + (grpc.service().isEmpty() ? "" : "/" + grpc.service()))
              .set("GRPCUseTLS", grpc.useTls())
              .values;
      case CheckTarget.Script _ -> fields.set("TTL", duration(ttl(check))).values;
      case CheckTarget.Alias alias -> fields.set("AliasService", alias.serviceId()).values;
    };
  }

  private static Duration ttl(CheckInstance check) {
    Duration longest = check.timeout().compareTo(TTL_MARGIN) < 0 ? Duration.ZERO : check.timeout();
    return check.interval().plus(TTL_MARGIN).plus(longest);
  }

  private static Fields probed(Fields fields, CheckInstance check, CheckTarget.Tls tls) {
    return fields
        .set("Interval", duration(check.interval()))
        .set("Timeout", duration(check.timeout()))
        .set("SuccessBeforePassing", check.thresholds().passing())
        .set("FailuresBeforeWarning", check.thresholds().warning())
        .set("FailuresBeforeCritical", check.thresholds().critical())
        .set("TLSSkipVerify", tls.skipVerify())
        .set("TLSServerName", tls.serverName());
  }

  private static String duration(Duration duration) {
    return duration.toMillis() + "ms";
  }

  private static Map<String, Object> proxy(SidecarProxy proxy) {
    Fields expose =
        new Fields()
            .set("Paths", proxy.exposedPaths().stream().map(RegistrationJson::path).toList());
    return new Fields()
        .set("DestinationServiceName", proxy.serviceName())
        .set("DestinationServiceID", proxy.serviceId())
        .set("LocalServiceAddress", proxy.localAddress())
        .set("LocalServicePort", proxy.localPort())
        .set("Config", proxy.config())
        .set("Upstreams", proxy.upstreams().stream().map(RegistrationJson::upstream).toList())
        .set("Expose", expose.values)
        .values;
  }

  private static Map<String, Object> upstream(SidecarProxy.Upstream upstream) {
    return new Fields()
        .set("DestinationName", upstream.name())
        .set("Datacenter", upstream.datacenter())
        .set("LocalBindAddress", upstream.bindAddress())
        .set("LocalBindPort", upstream.bindPort())
        .set("MeshGateway", new Fields().set("Mode", upstream.meshGatewayMode()).values)
        .set("Config", upstream.config())
        .values;
  }

  private static Map<String, Object> path(SidecarProxy.ExposedPath path) {
    return new Fields()
        .set("Path", path.path())
        .set("Protocol", path.protocol())
        .set("LocalPathPort", path.localPort())
        .set("ListenerPort", path.listenerPort())
        .values;
  }

  private static final class Fields {
    private final Map<String, Object> values = new LinkedHashMap<>();

    Fields set(String name, @Nullable Object value) {
      if (value != null && !isZero(value)) {
        values.put(name, value);
      }
      return this;
    }

    private static boolean isZero(Object value) {
      return switch (value) {
        case String text -> text.isEmpty();
        case Integer number -> number == 0;
        case Boolean flag -> !flag;
        case Collection<?> items -> items.isEmpty();
        case Map<?, ?> map -> map.isEmpty();
        default -> false;
      };
    }
  }
}
