package dev.steppe.api.scheduling;

import dev.steppe.api.evaluation.EvaluationQueue;
import dev.steppe.api.platform.background.PeriodicTask;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.api.platform.watch.Topics;
import java.time.Clock;
import java.time.Duration;
import org.springframework.stereotype.Component;

/**
 * Has the jobs that wait for room look again for victims. A budget that comes back, or a priority
 * that falls, frees no room, so nothing else would wake them.
 */
@Component
class PreemptionWatcher implements PeriodicTask {
  private final SchedulerConfig config;
  private final Topics topics;
  private final EvaluationQueue queue;
  private final Clock clock;
  private volatile long seen;

  PreemptionWatcher(SchedulerConfig config, Topics topics, EvaluationQueue queue, Clock clock) {
    this.config = config;
    this.topics = topics;
    this.queue = queue;
    this.clock = clock;
  }

  @Override
  public void run() {
    if (config.read().preempting().isEmpty()) {
      return;
    }
    long index = Math.max(topics.index(Topic.JOBS), topics.index(Topic.ALLOCATIONS));
    if (index != seen) {
      queue.addBlocked(clock.instant());
      seen = index;
    }
  }

  @Override
  public Duration interval() {
    return Duration.ofSeconds(5);
  }
}
