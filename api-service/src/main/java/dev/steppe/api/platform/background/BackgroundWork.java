package dev.steppe.api.platform.background;

import java.util.List;
import org.springframework.context.SmartLifecycle;

/** A bean whose loops start and stop with the server. */
public interface BackgroundWork extends SmartLifecycle {
  List<Loop> loops();

  @Override
  default void start() {
    loops().forEach(Loop::start);
  }

  @Override
  default void stop() {
    loops().forEach(Loop::stop);
  }

  @Override
  default boolean isRunning() {
    return loops().stream().anyMatch(Loop::isRunning);
  }
}
