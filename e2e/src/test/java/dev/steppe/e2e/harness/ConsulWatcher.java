package dev.steppe.e2e.harness;

import dev.steppe.testing.ConsulUser;
import dev.steppe.testing.HealthWatcher;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;

/** The states that a load balancer would see one service go through. */
public final class ConsulWatcher implements AutoCloseable {
  /** An instance is passing if it has checks, and they all pass. */
  public record Instance(String id, URI address, List<String> tags, boolean passing) {
    private static Instance of(HealthWatcher.Instance seen) {
      return new Instance(
          seen.id(),
          URI.create("http://127.0.0.1:" + seen.port() + "/"),
          seen.tags(),
          seen.passing() && !seen.checks().isEmpty());
    }
  }

  /** The service at one moment. */
  public record State(List<Instance> instances) {
    public List<Instance> passing() {
      return instances.stream().filter(Instance::passing).toList();
    }
  }

  private final HealthWatcher watcher;

  /** Reads the present state before it returns. */
  public ConsulWatcher(URI consul, String service) {
    watcher = new ConsulUser(consul).watch(service);
  }

  /** Every distinct state seen, oldest first. Fails if Consul was ever out of sight. */
  public List<State> history() {
    var history = new ArrayList<State>();
    for (List<HealthWatcher.Instance> answer : watcher.answers()) {
      var state = new State(answer.stream().map(Instance::of).toList());
      if (history.isEmpty() || !history.getLast().equals(state)) {
        history.add(state);
      }
    }
    return history;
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
    watcher.close();
  }
}
