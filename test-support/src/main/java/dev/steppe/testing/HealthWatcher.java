package dev.steppe.testing;

import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Follows a service with blocking health queries, as a load balancer does, and keeps each answer.
 */
public final class HealthWatcher implements AutoCloseable {

  /**
   * One instance in one answer.
   *
   * @param checks the status of each of its own checks, by check name
   */
  public record Instance(
      String id,
      int port,
      List<String> tags,
      Map<String, String> meta,
      Map<String, String> checks) {
    public boolean passing() {
      return checks.values().stream().allMatch("passing"::equals);
    }
  }

  private final ConsulUser consul;
  private final String path;
  private final List<List<Instance>> answers = new CopyOnWriteArrayList<>();
  private final Thread thread;
  private volatile @Nullable RuntimeException failure;

  HealthWatcher(ConsulUser consul, String service) {
    this.consul = consul;
    path = "/v1/health/service/" + service;
    long first = ask(0);
    thread = Thread.ofVirtual().start(() -> follow(first));
  }

  private void follow(long first) {
    try {
      for (long index = first; !Thread.currentThread().isInterrupted(); ) {
        index = ask(index);
      }
    } catch (RuntimeException e) {
      failure = Thread.currentThread().isInterrupted() ? null : e;
    }
  }

  private long ask(long index) {
    HttpResponse<String> answer = consul.send("GET", path + "?index=" + index, "");
    answers.add(instances(JsonMapper.shared().readTree(answer.body())));
    return answer.headers().firstValueAsLong("X-Consul-Index").orElseThrow();
  }

  /** Every answer so far, oldest first. Throws if the watch broke, as it may have missed some. */
  public List<List<Instance>> answers() {
    if (failure != null) {
      throw new IllegalStateException("The watch on " + path + " broke", failure);
    }
    return List.copyOf(answers);
  }

  public List<Instance> latest() {
    return answers().getLast();
  }

  /** The fewest instances that passed, with at least one check to show for it, in any answer. */
  public long fewestPassing() {
    Predicate<Instance> proven = instance -> instance.passing() && !instance.checks().isEmpty();
    return answers().stream()
        .mapToLong(answer -> answer.stream().filter(proven).count())
        .min()
        .orElseThrow();
  }

  static List<Instance> instances(JsonNode answer) {
    return answer.valueStream().map(HealthWatcher::instance).toList();
  }

  private static Instance instance(JsonNode entry) {
    JsonNode service = entry.path("Service");
    Map<String, String> meta = new TreeMap<>();
    service.path("Meta").forEachEntry((key, value) -> meta.put(key, value.asString()));
    Map<String, String> checks = new TreeMap<>();
    for (JsonNode check : entry.path("Checks")) {
      if (!check.path("ServiceID").asString().isEmpty()) {
        checks.merge(
            check.path("Name").asString(),
            check.path("Status").asString(),
            (one, other) -> one.equals("passing") ? other : one);
      }
    }
    return new Instance(
        service.path("ID").asString(),
        service.path("Port").asInt(),
        service.path("Tags").valueStream().map(JsonNode::asString).toList(),
        meta,
        checks);
  }

  @Override
  public void close() {
    thread.interrupt();
  }
}
