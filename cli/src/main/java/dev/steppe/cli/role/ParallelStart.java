package dev.steppe.cli.role;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/** Things that start side by side, and are closed side by side. */
record ParallelStart<T extends AutoCloseable>(List<CompletableFuture<T>> members)
    implements AutoCloseable {

  /** Begins to start each one, and returns without waiting. */
  static <T extends AutoCloseable> ParallelStart<T> start(List<Supplier<T>> starters) {
    return new ParallelStart<>(
        starters.stream()
            .map(starter -> CompletableFuture.supplyAsync(starter, ParallelStart::inNewThread))
            .toList());
  }

  /** Waits until all have started, or throws what the first to fail threw. */
  List<T> await() {
    try {
      return members.stream().map(CompletableFuture::join).toList();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException failure ? failure : e;
    }
  }

  /** Closes each that started, waiting for any that is still starting. */
  @Override
  public void close() {
    members.stream()
        .map(member ->
            member.handleAsync(
                (started, failure) -> failure == null && close(started),
                ParallelStart::inNewThread))
        .toList()
        .forEach(CompletableFuture::join);
  }

  private static boolean close(AutoCloseable member) {
    try {
      member.close();
      return true;
    } catch (Exception e) {
      throw new CompletionException(e);
    }
  }

  private static void inNewThread(Runnable work) {
    Thread.ofPlatform().name("dev").start(work);
  }
}
