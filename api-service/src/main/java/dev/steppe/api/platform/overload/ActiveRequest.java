package dev.steppe.api.platform.overload;

import dev.steppe.api.platform.error.Refusal;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * The request that the current thread serves. On any other thread, nothing here refuses or cancels.
 */
public final class ActiveRequest implements AutoCloseable {
  static final ScopedValue<ActiveRequest> CURRENT = ScopedValue.newInstance();

  private static final long COMPUTING_SLICE_NANOS = Duration.ofMillis(20).toNanos();
  private static final long LONG_PLAN_NANOS = Duration.ofSeconds(1).toNanos();
  static final Duration WAITING_SLICE = Duration.ofSeconds(3);
  private static final String BODY = "body";

  /** All that a stranger may send, and all of a body that may stay in memory while it waits. */
  public static final int SMALL_BODY_BYTES = 64 << 10;

  /** What a client has yet to send. */
  public interface Upload<T> {
    T receive() throws IOException;
  }

  /** Something to wait for. */
  public interface Event {
    /** Whether it has happened, or does so in that time. */
    boolean happensWithin(long nanos) throws InterruptedException;
  }

  private final Lane planning;
  private final Lane longPlanning;
  private final boolean vital;
  private final BooleanSupplier clientHasGone;
  private Lane lane;
  private @Nullable Semaphore turn;
  private @Nullable Semaphore place;
  private @Nullable Semaphore largeBodyTurn;
  private Runnable permission = () -> {};
  private @Nullable ParkingProcessor processor;
  private @Nullable ParkedRequest earlier;
  private final Map<String, Object> kept = new HashMap<>();
  private boolean waitsFreely;
  private boolean answering;
  private long planningBegan;
  private long sliceBegan = System.nanoTime();

  ActiveRequest(
      Lane lane, Lane planning, Lane longPlanning, boolean vital, BooleanSupplier clientHasGone) {
    this.longPlanning = longPlanning;
    this.lane = lane;
    this.planning = planning;
    this.vital = vital;
    this.clientHasGone = clientHasGone;
  }

  /**
   * To be called often by a long computation that has written nothing. It has no effect within a
   * transaction, which others may share or be waiting for.
   *
   * @throws Refusal ABANDONED if the client has gone, and BUSY if a plan has grown long and others
   *     are
   */
  public static void checkpoint() {
    if (CURRENT.isBound()) {
      CURRENT.get().endSliceIfDue();
    }
  }

  /**
   * Waits without holding a turn to work.
   *
   * @return whether the event happened within the limit
   * @throws Refusal BUSY if too many wait already, and ABANDONED if the client goes
   */
  public static boolean await(Duration limit, Event event) throws InterruptedException {
    long nanos = TimeUnit.NANOSECONDS.convert(limit);
    if (!CURRENT.isBound() || nanos <= 0) {
      return event.happensWithin(nanos);
    }
    CURRENT.get().permission.run();
    return event.happensWithin(0) || CURRENT.get().standBy(nanos, event);
  }

  /**
   * Waits for {@code event}, which it completes in any case. If it can, it does so by throwing, and
   * the request is served again from the start when the wait is over. So nothing before this call
   * may have an effect. The limit counts from the first time.
   *
   * @throws Refusal as {@link #await}
   */
  public static void park(Duration limit, CompletableFuture<Boolean> event) {
    ActiveRequest request = CURRENT.isBound() ? CURRENT.get() : null;
    Duration left = request == null || request.earlier == null ? limit : request.earlier.timeLeft();
    boolean parked = false;
    try {
      if (request != null && left.isPositive() && !event.isDone()) {
        parked = request.tryToPark(left, event);
      }
      if (parked) {
        throw new ParkedRequest.Signal();
      }
      boolean _ = await(left, within(event));
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    } finally {
      if (!parked) {
        event.complete(false);
      }
    }
  }

  public static Event within(CompletableFuture<Boolean> event) {
    return nanos -> {
      try {
        event.get(nanos, TimeUnit.NANOSECONDS);
        return true;
      } catch (TimeoutException | ExecutionException _) {
        return event.isDone();
      }
    };
  }

  /** The first value that the request gave under this name, though it was parked since. */
  public static Object first(String name, Object value) {
    return CURRENT.isBound() ? CURRENT.get().kept.computeIfAbsent(name, _ -> value) : value;
  }

  /** Receives the body, unless that was done before the request was parked. */
  public static byte[] body(Upload<byte[]> upload) throws IOException {
    Object known = CURRENT.isBound() ? CURRENT.get().kept.get(BODY) : null;
    return (byte[]) (known != null ? known : first(BODY, upload.receive()));
  }

  /** Lets the request be parked however many wait, for a poll of which each node has one. */
  public static void waitFreely() {
    if (CURRENT.isBound()) {
      CURRENT.get().waitsFreely = true;
    }
  }

  public static boolean isAnswering() {
    return CURRENT.isBound() && CURRENT.get().answering;
  }

  /**
   * Trades the turn to work for a place among those that wait. A stream calls this first, since it
   * cannot be refused once its status is sent.
   *
   * @throws Refusal BUSY if too many wait already
   */
  public static void stayOpen() {
    if (CURRENT.isBound()) {
      CURRENT.get().stay();
    }
  }

  /**
   * Moves the request to the lane of plans, unless it is there. Call it with no lock or transaction
   * held.
   *
   * @throws Refusal BUSY if that lane has no room
   */
  public static void beginPlanning() {
    if (CURRENT.isBound()) {
      CURRENT.get().moveToPlanning();
    }
  }

  /**
   * Has {@code check}, which throws, run around each wait and every few seconds within it. It may
   * run on any thread, and must not hold on to the servlet request or response.
   */
  public static void keepChecking(Runnable check) {
    if (CURRENT.isBound()) {
      CURRENT.get().permission = check;
    }
  }

  /** Reads without holding a turn to work, since the client sets the pace. */
  public static <T> T receive(Upload<T> upload) throws IOException {
    if (!CURRENT.isBound() || CURRENT.get().turn == null) {
      return upload.receive();
    }
    ActiveRequest request = CURRENT.get();
    request.endTurn();
    T received = upload.receive();
    request.turn = enterOrRefuse(request.lane);
    return received;
  }

  /** Waits for one of {@code turns}, and keeps it until the answer begins. */
  public static void awaitLargeBodyTurn(Semaphore turns, Duration limit) throws IOException {
    ActiveRequest request = CURRENT.get();
    boolean _ =
        receive(() -> {
          try {
            if (!turns.tryAcquire(limit.toNanos(), TimeUnit.NANOSECONDS)) {
              throw new Refusal(
                  Refusal.Kind.BUSY,
                  "The server is busy with other large requests. Try again shortly.");
            }
          } catch (InterruptedException e) {
            throw stopping();
          }
          request.largeBodyTurn = turns;
          return true;
        });
  }

  /** Whether a node's life or the server's standing hangs on the current request. */
  static boolean isVital() {
    return CURRENT.isBound() && CURRENT.get().vital;
  }

  /** Takes over what the request held, if it comes back from being parked. */
  void servedBy(ParkingProcessor serving) {
    processor = serving;
    earlier = serving.takeReturning();
    if (earlier != null) {
      kept.putAll(earlier.kept);
      place = earlier.takePlace();
      turn = earlier.takeTurn();
    }
  }

  private boolean tryToPark(Duration limit, CompletableFuture<Boolean> event) {
    if (processor == null || answering || !processor.canPark()) {
      requireClient();
      return false;
    }
    if (!waitsFreely || (kept.get(BODY) instanceof byte[] body && body.length > SMALL_BODY_BYTES)) {
      stay();
    }
    processor.park(new ParkedRequest(lane, event, limit.toNanos(), permission, kept, place));
    place = null;
    return true;
  }

  void enter() throws InterruptedException {
    if (turn != null) {
      return;
    }
    long arrived = System.nanoTime();
    turn = lane.enter();
    sliceBegan = System.nanoTime();
    if (!vital && sliceBegan - arrived > COMPUTING_SLICE_NANOS && clientHasGone.getAsBoolean()) {
      endTurn();
      throw abandoned();
    }
  }

  /** From here on the client sets the pace, and a slow one must not keep others out. */
  void beginAnswer() {
    answering = true;
    endTurn();
    if (largeBodyTurn != null) {
      largeBodyTurn.release();
      largeBodyTurn = null;
    }
  }

  @Override
  public void close() {
    beginAnswer();
    if (place != null) {
      place.release();
      place = null;
    }
  }

  private void moveToPlanning() {
    if (lane != planning && lane != longPlanning) {
      moveTo(planning);
      planningBegan = System.nanoTime();
    }
  }

  private void moveTo(Lane next) {
    endTurn();
    turn = enterOrRefuse(next);
    lane = next;
  }

  private static Semaphore enterOrRefuse(Lane lane) {
    try {
      return lane.enter();
    } catch (InterruptedException _) {
      throw stopping();
    }
  }

  private static Refusal stopping() {
    Thread.currentThread().interrupt();
    return new Refusal(Refusal.Kind.UNAVAILABLE, "The server is stopping.");
  }

  private void endSliceIfDue() {
    if (System.nanoTime() - sliceBegan > COMPUTING_SLICE_NANOS
        && !TransactionSynchronizationManager.isActualTransactionActive()) {
      requireClient();
      if (lane == planning && System.nanoTime() - planningBegan > LONG_PLAN_NANOS) {
        moveTo(longPlanning);
      }
      // Nothing preempts a virtual thread, so a few plans could keep heartbeats off every core.
      LockSupport.parkNanos(1);
      sliceBegan = System.nanoTime();
    }
  }

  private boolean standBy(long nanos, Event event) throws InterruptedException {
    stay();

    long start = System.nanoTime();
    boolean happened = false;
    for (long left = nanos; !happened && left > 0; left = nanos - (System.nanoTime() - start)) {
      happened = event.happensWithin(Math.min(left, WAITING_SLICE.toNanos()));
      requireClient();
      permission.run();
    }
    if (!answering) {
      turn = lane.resume();
    }
    return happened;
  }

  private void stay() {
    if (place == null) {
      place = lane.stay();
    }
    endTurn();
  }

  private void endTurn() {
    if (turn != null) {
      turn.release();
      turn = null;
    }
  }

  private void requireClient() {
    if (clientHasGone.getAsBoolean()) {
      throw abandoned();
    }
  }

  private static Refusal abandoned() {
    return new Refusal(Refusal.Kind.ABANDONED, "The client closed its connection.");
  }
}
