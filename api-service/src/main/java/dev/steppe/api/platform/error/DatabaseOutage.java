package dev.steppe.api.platform.error;

import java.sql.SQLException;
import java.util.regex.Pattern;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.dao.TransientDataAccessException;
import org.springframework.transaction.CannotCreateTransactionException;

/** Tells a database that is away from a fault of Steppe's own. */
public final class DatabaseOutage {
  public static final String READ_ONLY = "25006";
  public static final String DISK_FULL = "53100";
  public static final String NO_ROOM =
      "The database's disk is full, so nothing can be changed until it has room. Tasks keep running.";

  /** A broken connection, a server that shuts down, and a session that was ended for idling. */
  private static final Pattern SQL_STATES =
      Pattern.compile("08...|57P..|25P03|" + READ_ONLY + "|" + DISK_FULL);

  /** What the pool says, with no state, to the rollback on a connection that it has evicted. */
  private static final String EVICTED = "Connection is closed";

  private DatabaseOutage() {}

  public static boolean caused(Throwable failure) {
    return switch (failure) {
      case DataAccessResourceFailureException _,
          TransientDataAccessException _,
          CannotCreateTransactionException _ ->
          true;
      case SQLException e
          when SQL_STATES.matcher(String.valueOf(e.getSQLState())).matches()
              || EVICTED.equals(e.getMessage()) ->
          true;
      default -> failure.getCause() != null && caused(failure.getCause());
    };
  }

  /** What a client is told of a failure that an outage {@link #caused}. */
  public static String describe(Throwable failure) {
    return switch (failure) {
      case OnHoldException e -> String.valueOf(e.getMessage());
      case SQLException e when DISK_FULL.equals(e.getSQLState()) -> NO_ROOM;
      case SQLException e when READ_ONLY.equals(e.getSQLState()) ->
          "The database is read-only, as during a failover. Try again shortly.";
      default ->
          failure.getCause() == null
              ? "The database is not answering. Try again shortly."
              : describe(failure.getCause());
    };
  }
}
