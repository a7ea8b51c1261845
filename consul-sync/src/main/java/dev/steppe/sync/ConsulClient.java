package dev.steppe.sync;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steppe.core.consul.Catalog;
import dev.steppe.core.consul.HeldService;
import dev.steppe.core.consul.Write;
import dev.steppe.core.service.Digest;
import dev.steppe.core.service.ServiceInstance;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** One Consul agent's HTTP API. Whatever fails throws a {@link ConsulException}. */
final class ConsulClient {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);
  private static final Duration LONG_POLL = Duration.ofSeconds(60);

  /** The two views of a node that a blocking query can wait on. */
  enum Feed {
    // Not catalog/node: Consul 1.7 filters that by matching ACL rules against IDs instead of names.
    CATALOG("/v1/catalog/node-services/", "ID"),
    HEALTH("/v1/health/node/", "CheckID");

    private final String path;
    private final String idField;

    Feed(String path, String idField) {
      this.path = path;
      this.idField = idField;
    }

    // With discovery_max_stale a follower may answer, and its old tags would pass for an edit.
    private String of(String node) {
      return path + encode(node) + "?leader";
    }

    private String of(String node, String onlyId) {
      return of(node) + "&filter=" + encode("%s == \"%s\"".formatted(idField, onlyId));
    }
  }

  private final String url;
  private final ConsulAccess access;
  private final Duration patience;
  private volatile @Nullable String nodeName;

  ConsulClient(String url, ConsulAccess access) {
    this(url, access, TIMEOUT);
  }

  ConsulClient(String url, ConsulAccess access, Duration patience) {
    this.patience = patience;
    this.url = url;
    this.access = access;
  }

  /** Tells one ACL token from another without revealing it. */
  String credential() {
    String token = access.token();
    return token.isEmpty() ? "" : Digest.of(8, token);
  }

  /** The services, and of their checks those, whose IDs are {@code ours}. */
  List<HeldService> services(Predicate<String> ours) {
    JsonNode services = get("/v1/agent/services");
    Map<String, List<HeldService.Check>> checks = new HashMap<>();
    for (JsonNode check : get("/v1/agent/checks")) {
      // A token that may not read agent/self can learn the node's name here.
      nodeName = AgentJson.text(check, "Node");
      if (ours.test(AgentJson.text(check, "CheckID"))) {
        checks
            .computeIfAbsent(AgentJson.text(check, "ServiceID"), _ -> new ArrayList<>())
            .add(AgentJson.check(check));
      }
    }
    return services
        .valueStream()
        .filter(service -> ours.test(AgentJson.text(service, "ID")))
        .map(AgentJson::service)
        .map(fields -> new HeldService(fields, checks.getOrDefault(fields.id(), List.of())))
        .toList();
  }

  Optional<ServiceInstance> service(String id) {
    try {
      return Optional.of(AgentJson.service(get("/v1/agent/service/" + encode(id))));
    } catch (ConsulException e) {
      if (e.isUnknownId()) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** The catalog's view of the agent's node, or of one service on it. It never throws. */
  Catalog catalog(@Nullable String onlyServiceId) {
    try {
      JsonNode node =
          get(
              onlyServiceId == null
                  ? Feed.CATALOG.of(nodeName())
                  : Feed.CATALOG.of(nodeName(), onlyServiceId));
      // A token without node:read gets 200 and null.
      if (!node.path("Node").isObject()) {
        nodeName = null;
        return Catalog.UNREADABLE;
      }
      Map<String, List<String>> tags = new HashMap<>();
      for (JsonNode service : node.path("Services")) {
        tags.put(AgentJson.text(service, "ID"), AgentJson.tags(service));
      }
      return new Catalog(true, tags);
    } catch (ConsulException e) {
      return Catalog.UNREADABLE;
    }
  }

  /** Waits until the feed's index passes {@code seen} or a minute is up, and returns the index. */
  long await(Feed feed, long seen) {
    // The filter matches nothing: only the index matters.
    String path =
        "%s&index=%d&wait=%ds".formatted(feed.of(nodeName(), "-"), seen, LONG_POLL.toSeconds());
    return send("GET", path, null, LONG_POLL.plus(patience))
        .headers()
        .firstValueAsLong("X-Consul-Index")
        .orElse(0);
  }

  void write(Write write) {
    switch (write) {
      case Write.Register register ->
          send("PUT", "/v1/agent/service/register", RegistrationJson.of(register), patience);
      case Write.RemoveCheck removal -> remove("/v1/agent/check/deregister/", removal.checkId());
      case Write.Deregister removal -> remove("/v1/agent/service/deregister/", removal.serviceId());
    }
  }

  private void remove(String path, String id) {
    try {
      send("PUT", path + encode(id), null, patience);
    } catch (ConsulException e) {
      if (!e.isUnknownId()) {
        throw e;
      }
    }
  }

  private String nodeName() {
    String name = nodeName;
    if (name == null) {
      name = AgentJson.text(get("/v1/agent/self").path("Config"), "NodeName");
      nodeName = name;
    }
    return name;
  }

  private JsonNode get(String path) {
    try {
      return JsonMapper.shared().readTree(send("GET", path, null, patience).body());
    } catch (JacksonException e) {
      throw ConsulException.unanswered(url, new IOException("its answer is not JSON", e));
    }
  }

  private HttpResponse<byte[]> send(
      String method, String path, @Nullable Object body, Duration timeout) {
    HttpResponse<byte[]> response;
    try {
      HttpRequest.Builder request =
          HttpRequest.newBuilder(URI.create(url + path))
              .method(
                  method,
                  body == null
                      ? BodyPublishers.noBody()
                      : BodyPublishers.ofByteArray(JsonMapper.shared().writeValueAsBytes(body)));
      String token = access.token();
      if (!token.isEmpty()) {
        request.header("X-Consul-Token", token);
      }
      response = access.exchange(request.build(), timeout);
    } catch (IOException | IllegalArgumentException e) {
      throw ConsulException.unanswered(url, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw ConsulException.unanswered(url, e);
    }
    if (response.statusCode() != 200) {
      throw ConsulException.refused(response.statusCode(), new String(response.body(), UTF_8));
    }
    return response;
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }
}
