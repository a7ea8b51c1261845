package dev.steppe.api.store;

import java.util.List;
import org.springframework.context.SmartLifecycle;
import org.springframework.stereotype.Component;

/** Runs each chore in a loop of its own, so that a slow one holds up no other. */
@Component
class Chores implements SmartLifecycle {
  private final List<Loop> loops;

  Chores(List<Chore> chores) {
    this.loops =
        chores.stream()
            .map(chore ->
                new Loop(
                    chore.getClass().getSimpleName(),
                    () -> {
                      chore.run();
                      return chore.interval();
                    }))
            .toList();
  }

  @Override
  public void start() {
    loops.forEach(Loop::start);
  }

  @Override
  public void stop() {
    loops.forEach(Loop::stop);
  }

  @Override
  public boolean isRunning() {
    return loops.stream().anyMatch(Loop::isRunning);
  }
}
