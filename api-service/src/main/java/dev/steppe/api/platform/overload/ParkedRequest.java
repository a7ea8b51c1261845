package dev.steppe.api.platform.overload;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * All that is kept of a request while it waits, which is enough to serve it again from the start.
 */
final class ParkedRequest {
  /** Unwinds the request's stack. */
  static final class Signal extends RuntimeException {
    Signal() {
      super(null, null, false, false);
    }
  }

  final Lane lane;
  final CompletableFuture<Boolean> over;
  final Runnable permission;
  final Map<String, Object> kept;

  private final long deadline;
  private final AtomicBoolean resumed = new AtomicBoolean();
  private final AtomicReference<@Nullable Semaphore> place;
  private final AtomicReference<@Nullable Semaphore> turn = new AtomicReference<>();
  private byte[] head = {};

  ParkedRequest(
      Lane lane,
      CompletableFuture<Boolean> over,
      long nanos,
      Runnable permission,
      Map<String, Object> kept,
      @Nullable Semaphore place) {
    this.lane = lane;
    this.over = over;
    this.deadline = System.nanoTime() + nanos;
    this.permission = permission;
    this.kept = Map.copyOf(kept);
    this.place = new AtomicReference<>(place);
  }

  Duration timeLeft() {
    return Duration.ofNanos(deadline - System.nanoTime());
  }

  void keepHead(byte[] bytes) {
    head = bytes;
  }

  ByteBuffer head() {
    return ByteBuffer.wrap(head);
  }

  /** Ends the wait, since the request is being served again. */
  void resume() {
    resumed.set(true);
    over.complete(false);
  }

  boolean isResumed() {
    return resumed.get();
  }

  void giveTurn(Semaphore taken) {
    turn.set(taken);
  }

  @Nullable Semaphore takeTurn() {
    return turn.getAndSet(null);
  }

  @Nullable Semaphore takePlace() {
    return place.getAndSet(null);
  }

  /** Gives back what nobody has taken over. */
  void release() {
    for (Semaphore held : new @Nullable Semaphore[] {takeTurn(), takePlace()}) {
      if (held != null) {
        held.release();
      }
    }
  }
}
