package dev.steppe.e2e.faults;

import dev.steppe.dev.consul.LocalConsulSettings;
import dev.steppe.e2e.harness.Http;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Follows every instance and its check with a blocking query, through restarts of Consul. */
final class ConsulFeed {
  private static final Pattern ALLOCATION =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  private final LocalConsulSettings consul;
  private final ConsulChecker flaps;
  private long index;

  ConsulFeed(LocalConsulSettings consul, ConsulChecker flaps) {
    this.consul = consul;
    this.flaps = flaps;
  }

  static String allocationOf(String serviceId) {
    return ALLOCATION.matcher(serviceId).results().findFirst().orElseThrow().group();
  }

  void ask() {
    // The one route that gives a node's services and checks at the same moment.
    // Consistent, or a Consul that is still replaying its log may answer from the past.
    String path =
        "/v1/internal/ui/node/%s?consistent&wait=60s&index=%d".formatted(consul.nodeName(), index);
    index = 0;
    HttpResponse<String> answer = Http.send(HttpRequest.newBuilder(consul.address().resolve(path)));
    if (answer.statusCode() != 200) {
      throw new UncheckedIOException(new IOException(answer.body()));
    }
    index = answer.headers().firstValueAsLong("X-Consul-Index").orElseThrow();
    JsonNode node = Http.json(answer);
    Map<String, ConsulChecker.Health> seen = new HashMap<>();
    for (JsonNode service : node.required("Services")) {
      String id = service.required("ID").asString();
      if (!id.equals("consul")) {
        seen.put(allocationOf(id), ConsulChecker.Health.UNCHECKED);
      }
    }
    for (JsonNode check : node.required("Checks")) {
      String id = check.required("ServiceID").asString();
      if (!id.isEmpty()) {
        seen.put(allocationOf(id), health(check));
      }
    }
    flaps.saw(Instant.now(), seen);
  }

  private static ConsulChecker.Health health(JsonNode check) {
    if (check.required("Status").asString().equals("passing")) {
      return ConsulChecker.Health.PASSING;
    }
    return check.required("Output").asString().isEmpty()
        ? ConsulChecker.Health.NOT_YET_PROBED
        : ConsulChecker.Health.FAILING;
  }
}
