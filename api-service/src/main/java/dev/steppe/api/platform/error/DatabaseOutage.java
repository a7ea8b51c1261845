package dev.steppe.api.platform.error;

import java.sql.SQLException;
import java.util.regex.Pattern;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.dao.TransientDataAccessException;
import org.springframework.transaction.CannotCreateTransactionException;

/** Tells a database that is away from a fault of Steppe's own. */
public final class DatabaseOutage {
  /** A broken connection, a server that shuts down, and a session that was ended for idling. */
  private static final Pattern SQL_STATES = Pattern.compile("08...|57P..|25P03");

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
}
