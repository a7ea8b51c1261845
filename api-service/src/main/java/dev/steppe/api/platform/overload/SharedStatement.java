package dev.steppe.api.platform.overload;

import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * One statement for all who ask the same kind of thing at about the same time. It begins after they
 * have asked, so no answer is older than a statement of one's own would give.
 */
public final class SharedStatement<R, A> {
  private static final int MOST_REQUESTS = 512;
  private static final Duration PACE = Duration.ofMillis(10);

  private final Function<List<R>, List<A>> statement;
  private final Batcher<R, A> batcher;

  private SharedStatement(String name, Duration pace, Function<List<R>, List<A>> statement) {
    this.statement = statement;
    this.batcher =
        new Batcher<>(
            name,
            MOST_REQUESTS,
            pace,
            (batch, divisible) -> {
              divisible.set(true);
              return statement.apply(batch);
            });
  }

  /** {@code statement} answers the requests in their order, and does no harm if it is repeated. */
  public static <R, A> SharedStatement<R, A> of(String name, Function<List<R>, List<A>> statement) {
    return new SharedStatement<>(name, PACE, statement);
  }

  /** The same, for what a heartbeat needs, which has connections of its own. */
  public static <R, A> SharedStatement<R, A> vital(
      String name, Function<List<R>, List<A>> statement) {
    return vital(name, PACE, statement);
  }

  /** The same, for those who can wait longer. */
  public static <R, A> SharedStatement<R, A> vital(
      String name, Duration pace, Function<List<R>, List<A>> statement) {
    return new SharedStatement<>(
        name,
        pace,
        batch -> ScopedValue.where(PoolWithReserve.VITAL, true).call(() -> statement.apply(batch)));
  }

  /** Within a transaction, the statement is the caller's alone. */
  public A ask(R request) {
    return TransactionSynchronizationManager.isActualTransactionActive()
        ? statement.apply(List.of(request)).getFirst()
        : batcher.submit(request);
  }
}
