package dev.steppe.agent.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steppe.core.cluster.Report.Verdict;
import dev.steppe.wire.protocol.Protocol;
import dev.steppe.wire.protocol.ServerLookup;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * The node's own Consul agent. A node only describes it and feeds TTL checks; it never registers.
 */
public final class LocalConsulAgent implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(LocalConsulAgent.class);
  private static final Duration TIMEOUT = Duration.ofSeconds(5);
  private static final int OK = 200;
  private static final int FORBIDDEN = 403;
  private static final Map<String, String> ATTRIBUTE_SOURCES =
      Map.of(
          "consul.version", "/Config/Version",
          "consul.revision", "/Config/Revision",
          "consul.datacenter", "/Config/Datacenter",
          "consul.server", "/Config/Server",
          "unique.consul.name", "/Config/NodeName",
          "consul.connect", "/DebugConfig/ConnectEnabled",
          "consul.grpc", "/DebugConfig/GRPCPort",
          "consul.envoy_version", "/xDS/SupportedProxies/envoy/0",
          "consul.dns.port", "/DebugConfig/DNSPort");

  private final ConsulSettings settings;
  private final HttpClient http;
  private volatile String lastTrouble = "";

  public LocalConsulAgent(ConsulSettings settings) throws IOException {
    this.settings = settings;
    var _ = token();
    var client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1);
    if (settings.caFile() != null || settings.clientCert() != null) {
      client.sslContext(
          new TlsSettings(settings.caFile(), settings.clientCert(), settings.clientKey())
              .context());
    }
    this.http = client.build();
  }

  public Optional<URI> address() {
    return Optional.ofNullable(settings.address());
  }

  /** Its {@code consul.*} attributes, if it answers. */
  Optional<Map<String, String>> attributes() throws InterruptedException {
    try {
      return send("/v1/agent/self", HttpRequest.newBuilder())
          .map(body -> describe(Protocol.decode(body, JsonNode.class)));
    } catch (JacksonException e) {
      trouble("it answers with something other than JSON");
      return Optional.empty();
    }
  }

  /**
   * Sets a TTL check, and says whether Consul took it: it does not until the check is registered.
   */
  public boolean updateCheck(String id, Verdict verdict, String output)
      throws InterruptedException {
    byte[] update =
        Protocol.encode(
            Map.of("Status", verdict.name().toLowerCase(Locale.ROOT), "Output", output));
    String path = "/v1/agent/check/update/" + URLEncoder.encode(id, UTF_8).replace("+", "%20");
    return send(path, HttpRequest.newBuilder().PUT(HttpRequest.BodyPublishers.ofByteArray(update)))
        .isPresent();
  }

  /** The healthy servers that Consul knows of; none if it does not answer. */
  public List<URI> servers(ServerLookup lookup, boolean tlsOnly) throws InterruptedException {
    return send(lookup.path(), HttpRequest.newBuilder())
        .map(body -> ServerLookup.servers(JsonMapper.shared().readTree(body), tlsOnly))
        .orElse(List.of());
  }

  /** Makes a GET request with the node's token, and gives whatever Consul answers. */
  public HttpResponse<byte[]> read(String path, Duration timeout)
      throws IOException, InterruptedException {
    URI address = address().orElseThrow(() -> new IOException("This node has no Consul agent"));
    try {
      return exchange(address.resolve(path), HttpRequest.newBuilder(), timeout);
    } catch (IOException | IllegalArgumentException e) {
      // The message could quote the token.
      throw new IOException(
          "Consul at %s does not answer (%s)".formatted(address, e.getClass().getSimpleName()));
    }
  }

  /**
   * Makes a task's request, which may be a blocking query.
   *
   * @param taskToken the task's own, which may be empty; without one the agent's is used
   */
  public HttpResponse<byte[]> relay(
      String method, String target, byte[] body, Optional<String> taskToken)
      throws IOException, InterruptedException {
    URI address = settings.address();
    if (address == null) {
      throw new IOException("The node has no Consul agent");
    }
    try {
      HttpRequest.Builder request =
          HttpRequest.newBuilder(address.resolve(target))
              .method(method, HttpRequest.BodyPublishers.ofByteArray(body));
      String token = taskToken.isPresent() ? taskToken.get() : token();
      if (!token.isEmpty()) {
        request.header("X-Consul-Token", token);
      }
      return http.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
    } catch (IllegalArgumentException e) {
      // Its message could quote a token.
      throw new IOException("The request is malformed");
    }
  }

  @Override
  public void close() {
    http.shutdownNow();
  }

  private static Map<String, String> describe(JsonNode self) {
    Map<String, String> attributes = new TreeMap<>();
    ATTRIBUTE_SOURCES.forEach((name, pointer) -> {
      if (self.at(pointer).isValueNode()) {
        attributes.put(name, self.at(pointer).asString());
      }
    });
    return attributes;
  }

  private Optional<byte[]> send(String path, HttpRequest.Builder request)
      throws InterruptedException {
    URI address = settings.address();
    if (address == null) {
      return Optional.empty();
    }
    try {
      HttpResponse<byte[]> response = exchange(address.resolve(path), request, TIMEOUT);
      if (response.statusCode() == OK) {
        lastTrouble = "";
        return Optional.of(response.body());
      }
      if (response.statusCode() == FORBIDDEN) {
        trouble("the token lacks agent:read or service:write");
      }
    } catch (IOException e) {
      trouble(e.toString());
    } catch (IllegalArgumentException e) {
      // Its message would quote the token.
      trouble("its address or token is malformed");
    }
    return Optional.empty();
  }

  private HttpResponse<byte[]> exchange(URI uri, HttpRequest.Builder request, Duration timeout)
      throws IOException, InterruptedException {
    String token = token();
    if (!token.isEmpty()) {
      request.header("X-Consul-Token", token);
    }
    return Exchanges.within(timeout, http, request.uri(uri).build());
  }

  private void trouble(String what) {
    if (!what.equals(lastTrouble)) {
      lastTrouble = what;
      log.warn("Cannot use Consul at {}: {}", settings.address(), what);
    }
  }

  private String token() throws IOException {
    return TlsSettings.FILES.consulToken(settings.token(), TlsSettings.name(settings.tokenFile()));
  }
}
