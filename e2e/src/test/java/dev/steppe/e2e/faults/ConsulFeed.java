package dev.steppe.e2e.faults;

import dev.steppe.dev.consul.LocalConsulSettings;
import dev.steppe.e2e.harness.Http;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** Follows the checks of every instance with a blocking query, through restarts of Consul. */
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
    // Consistent, or a Consul that is still replaying its log may answer from the past.
    String path =
        "/v1/health/node/%s?consistent&wait=60s&index=%d".formatted(consul.nodeName(), index);
    index = 0;
    HttpResponse<String> answer = Http.send(HttpRequest.newBuilder(consul.address().resolve(path)));
    if (answer.statusCode() != 200) {
      throw new UncheckedIOException(new IOException(answer.body()));
    }
    index = answer.headers().firstValueAsLong("X-Consul-Index").orElseThrow();
    flaps.saw(
        Instant.now(),
        Http.json(answer)
            .valueStream()
            .filter(check -> !check.required("ServiceID").asString().isEmpty())
            .collect(
                Collectors.toMap(
                    check -> allocationOf(check.required("ServiceID").asString()),
                    ConsulFeed::health)));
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
