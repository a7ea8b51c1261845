package dev.steppe.api.platform.background;

import java.util.List;
import org.springframework.stereotype.Component;

/** Runs each task in a loop of its own, so that a slow one holds up no other. */
@Component
class PeriodicTasks implements BackgroundWork {
  private final List<Loop> loops;

  PeriodicTasks(List<PeriodicTask> tasks) {
    this.loops =
        tasks.stream()
            .map(task ->
                new Loop(
                    task.getClass().getSimpleName(),
                    () -> {
                      task.run();
                      return task.interval();
                    }))
            .toList();
  }

  @Override
  public List<Loop> loops() {
    return loops;
  }
}
