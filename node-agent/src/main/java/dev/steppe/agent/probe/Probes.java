package dev.steppe.agent.probe;

import dev.steppe.agent.concurrent.Threads;
import dev.steppe.agent.driver.ExecResult;
import dev.steppe.agent.driver.StartException;
import dev.steppe.agent.host.LocalConsulAgent;
import dev.steppe.core.cluster.Report.ProbeResult;
import dev.steppe.core.service.CheckInstance;
import dev.steppe.core.service.CheckTarget;
import dev.steppe.core.service.ServiceInstance;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Keeps one watcher on each check of an allocation's registered services. Not thread-safe. */
public final class Probes {

  /** The allocation whose checks these are. It is called from the watchers' threads. */
  public interface Owner {
    void verdictsChanged();

    /** A check's output without the secrets of the allocation's tasks. */
    String conceal(String output);

    /** A check calls for the restart of a task, or of {@link ServiceInstance#GROUP}. */
    void keepsFailing(CheckInstance check, String output, String task);

    Optional<ExecResult> exec(CheckTarget.Script script, Duration timeout)
        throws StartException, InterruptedException;
  }

  private final Owner owner;
  private final LocalConsulAgent consul;
  private final Threads threads;
  private final Clock clock;
  private Map<String, ProbeResult> results;
  private Map<String, CheckWatcher> watchers = new HashMap<>();

  /** {@code known} are the results that an earlier agent had, which stand until they change. */
  public Probes(
      Owner owner,
      LocalConsulAgent consul,
      Threads threads,
      Clock clock,
      Map<String, ProbeResult> known) {
    this.owner = owner;
    this.consul = consul;
    this.threads = threads;
    this.clock = clock;
    this.results = known;
  }

  /** Watches exactly these services' checks, and returns the results so far by check ID. */
  public Map<String, ProbeResult> watch(List<ServiceInstance> services) {
    Map<String, CheckWatcher> wanted = new HashMap<>();
    for (ServiceInstance service : services) {
      for (CheckInstance check : service.checks()) {
        if (!(check.target() instanceof CheckTarget.Alias)) {
          CheckWatcher current = watchers.get(check.id());
          boolean same = current != null && current.check().equals(check);
          wanted.put(check.id(), same ? watchers.remove(check.id()) : start(check, service));
        }
      }
    }
    watchers.values().forEach(CheckWatcher::stop);
    watchers = wanted;
    results = new HashMap<>();
    wanted.forEach((id, watcher) -> watcher.result().ifPresent(result -> results.put(id, result)));
    return results;
  }

  private CheckWatcher start(CheckInstance check, ServiceInstance service) {
    boolean keepsTtl = service.inConsul() && check.target() instanceof CheckTarget.Script;
    var watcher =
        new CheckWatcher(
            check, check.resultIn(results).orElse(null), owner, keepsTtl ? consul : null, clock);
    threads.start(watcher::run);
    return watcher;
  }
}
