package dev.steppe.api.task;

import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.api.platform.watch.Topics;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Intent;
import dev.steppe.core.cluster.TaskState;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/**
 * Follows a restart in its node's reports. No request to the node stays open, so a restart may take
 * as long as its tasks need, and outlast the node's agent.
 */
@Component
class RestartWatcher {
  private static final Duration PATIENCE = NodeProxy.ANSWER_TIMEOUT;

  private final Allocations allocations;
  private final Topics topics;
  private final Clock clock;
  private volatile boolean closing;

  RestartWatcher(Allocations allocations, Topics topics, Clock clock) {
    this.allocations = allocations;
    this.topics = topics;
    this.clock = clock;
  }

  /**
   * Returns when every task that the node set out to restart has started again.
   *
   * @param before the allocation before its node was asked
   * @throws Refusal if one of them will not, or the node no longer reports
   */
  void await(Allocation before) {
    Topic topic = Topic.job(before.job());
    Instant firstReportDue = clock.instant().plus(PATIENCE);
    Set<String> restarting = Set.of();
    long seen = topics.index(topic);
    while (!closing && !Thread.currentThread().isInterrupted()) {
      Allocation now = allocations.get(before.id()).allocation();
      if (restarting.isEmpty()) {
        restarting = signalled(before, now);
      }
      requireHope(before, now, restarting);
      if (!restarting.isEmpty() && restarting.stream().allMatch(task -> isBack(state(now, task)))) {
        return;
      }
      if (restarting.isEmpty() && clock.instant().isAfter(firstReportDue)) {
        throw new Refusal(
            Refusal.Kind.UNAVAILABLE, "The node has reported no restart. Were its tasks running?");
      }
      seen = topics.await(topic, seen, PATIENCE);
    }
    throw new Refusal(Refusal.Kind.UNAVAILABLE, "The server is stopping. The restart goes on.");
  }

  @EventListener(ContextClosedEvent.class)
  void endWaits() {
    closing = true;
  }

  /** A node signals all of a restart's tasks in one report. */
  private static Set<String> signalled(Allocation before, Allocation now) {
    return now.report().tasks().keySet().stream()
        .filter(task -> {
          TaskState was = before.report().tasks().get(task);
          return state(now, task).events().stream()
              .anyMatch(event ->
                  event.type().equals(TaskState.RESTART_SIGNALED)
                      && (was == null || !was.events().contains(event)));
        })
        .collect(Collectors.toSet());
  }

  private static void requireHope(Allocation before, Allocation now, Set<String> restarting) {
    if (now.intent().presence() != Intent.Presence.PRESENT) {
      throw new Refusal(Refusal.Kind.UNAVAILABLE, "The node stopped answering during the restart.");
    }
    if (now.intent().desired() == Intent.Desired.STOP) {
      throw new Refusal(Refusal.Kind.CONFLICT, "The allocation was stopped during the restart.");
    }
    for (String task : restarting) {
      TaskState was = before.report().tasks().get(task);
      TaskState is = state(now, task);
      // The restart itself counts as one. A further one is the restart policy's, after a failure.
      if (is.failed() || (!isBack(is) && was != null && is.restarts() > was.restarts() + 1)) {
        throw new Refusal(
            Refusal.Kind.CONFLICT,
            "Task \"%s\" failed after its restart. Its events say why.".formatted(task));
      }
    }
  }

  /** A signalled task is in neither phase until it has started again. */
  private static boolean isBack(TaskState task) {
    return task.phase() == TaskState.Phase.RUNNING || task.phase() == TaskState.Phase.DEAD;
  }

  private static TaskState state(Allocation allocation, String task) {
    return Objects.requireNonNull(allocation.report().tasks().get(task));
  }
}
