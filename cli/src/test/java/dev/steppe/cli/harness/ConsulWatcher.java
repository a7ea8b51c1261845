package dev.steppe.cli.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import tools.jackson.databind.JsonNode;

/** Follows one service with blocking health queries, and so sees what a load balancer would. */
public final class ConsulWatcher implements AutoCloseable {
  /** An instance is passing if it has checks of its own, and they and its node's all pass. */
  public record Instance(String id, URI address, List<String> tags, boolean passing) {
    private static Instance of(JsonNode entry) {
      JsonNode service = entry.path("Service");
      List<JsonNode> checks = entry.path("Checks").valueStream().toList();
      return new Instance(
          service.path("ID").asString(),
          URI.create(
              "http://%s:%d/"
                  .formatted(service.path("Address").asString(), service.path("Port").asInt())),
          service.path("Tags").valueStream().map(JsonNode::asString).toList(),
          checks.stream().anyMatch(check -> !check.path("ServiceID").asString().isEmpty())
              && checks.stream().allMatch(c -> c.path("Status").asString().equals("passing")));
    }
  }

  /** The service at one moment. */
  public record State(List<Instance> instances) {
    public List<Instance> passing() {
      return instances.stream().filter(Instance::passing).toList();
    }
  }

  private final URI query;
  private final List<State> history = new CopyOnWriteArrayList<>();
  private final Thread thread;
  private volatile RuntimeException failure;

  /** Reads the present state before it returns. */
  public ConsulWatcher(URI consul, String service) {
    query = consul.resolve("/v1/health/service/" + service);
    String index = observe("0");
    thread = Thread.ofVirtual().start(() -> follow(index));
  }

  /** Every distinct state seen, oldest first. Fails if Consul was ever out of sight. */
  public List<State> history() {
    assertThat(failure).as("why the watch broke off").isNull();
    return List.copyOf(history);
  }

  public State now() {
    return history().getLast();
  }

  /** Waits until the service has exactly this many instances, all passing, and returns them. */
  public List<Instance> awaitPassing(int count) {
    return Waiting.eventually()
        .until(this::now, now -> now.instances().size() == count && now.passing().size() == count)
        .instances();
  }

  @Override
  public void close() {
    thread.interrupt();
  }

  private void follow(String firstIndex) {
    try {
      String index = firstIndex;
      while (!Thread.currentThread().isInterrupted()) {
        index = observe(index);
      }
    } catch (RuntimeException | AssertionError e) {
      if (!Thread.currentThread().isInterrupted()) {
        failure = new IllegalStateException(e);
      }
    }
  }

  private String observe(String index) {
    HttpResponse<String> answer = Http.get(URI.create(query + "?wait=30s&index=" + index));
    var state = new State(Http.json(answer).valueStream().map(Instance::of).toList());
    if (history.isEmpty() || !history.getLast().equals(state)) {
      history.add(state);
    }
    return answer.headers().firstValue("X-Consul-Index").orElseThrow();
  }
}
