package dev.steppe.cli.role;

import dev.steppe.dev.process.SetupException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/**
 * The life of a process that serves until Ctrl-C or SIGTERM. What it owns is closed in reverse
 * order, whether it was told to stop, failed, or never finished starting.
 */
final class ProcessLifecycle {
  private final Deque<AutoCloseable> owned = new ArrayDeque<>();
  private final CompletableFuture<Optional<String>> ending = new CompletableFuture<>();
  private final CompletableFuture<Boolean> closedCleanly = new CompletableFuture<>();
  private volatile boolean signalled;

  private ProcessLifecycle() {}

  /** Runs {@code startUp}, then waits for the end. */
  static void run(Consumer<ProcessLifecycle> startUp) {
    var lifecycle = new ProcessLifecycle();
    var onSignal = new Thread(lifecycle::stopAndExit, "stop");
    Runtime.getRuntime().addShutdownHook(onSignal);
    try {
      startUp.accept(lifecycle);
      Optional<String> failure = lifecycle.ending.join();
      if (failure.isPresent()) {
        throw new SetupException(failure.get());
      }
    } catch (RuntimeException e) {
      if (!lifecycle.signalled) {
        throw e;
      }
    } finally {
      lifecycle.closeAll();
      forget(onSignal);
    }
  }

  /** Closes this at the end, before anything that was owned earlier. */
  <T extends AutoCloseable> T own(T resource) {
    owned.push(resource);
    return resource;
  }

  boolean isEnding() {
    return ending.isDone();
  }

  /** Abandons start-up if the end has come meanwhile. */
  void checkNotEnding() {
    if (isEnding()) {
      throw new SetupException(ending.join().orElse("Stopped while starting."));
    }
  }

  /** Ends the process with an error. */
  void fail(String message) {
    ending.complete(Optional.of(message));
  }

  private void stopAndExit() {
    signalled = true;
    ending.complete(Optional.empty());
    // Left to itself the JVM would exit with 128 + the signal, which supervisors take for a crash.
    Runtime.getRuntime().halt(closedCleanly.join() ? 0 : 1);
  }

  private void closeAll() {
    ending.complete(Optional.empty());
    boolean clean = true;
    for (AutoCloseable resource : owned) {
      try {
        resource.close();
      } catch (Exception e) {
        LoggerFactory.getLogger(ProcessLifecycle.class).error("Could not stop {}", resource, e);
        clean = false;
      }
    }
    closedCleanly.complete(clean);
  }

  private static void forget(Thread shutdownHook) {
    try {
      Runtime.getRuntime().removeShutdownHook(shutdownHook);
    } catch (IllegalStateException alreadyRunning) {
      // It is about to end the process.
    }
  }
}
