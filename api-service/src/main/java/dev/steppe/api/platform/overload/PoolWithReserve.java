package dev.steppe.api.platform.overload;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The pool of connections, and a small second one that only heartbeats and health checks use. */
final class PoolWithReserve extends HikariDataSource {
  static final ScopedValue<Boolean> VITAL = ScopedValue.newInstance();

  private static final int RESERVE = 3;
  private static final int SILENCE_MILLIS = 5_000;
  private static final long LOOK_AFTER_MILLIS = 500;

  private final DatabaseProbe probe = new DatabaseProbe();

  private @Nullable HikariDataSource reserve;

  @Override
  public Connection getConnection() throws SQLException {
    if (!VITAL.isBound()) {
      return connect(ActiveRequest.isVital() ? reserve() : this);
    }
    Connection connection = connect(reserve());
    // A shared statement that hangs on a dead connection holds up every heartbeat.
    connection.setNetworkTimeout(Runnable::run, SILENCE_MILLIS);
    return connection;
  }

  private Connection connect(HikariDataSource source) throws SQLException {
    if (source.getHikariPoolMXBean() instanceof HikariPool started && !source.isClosed()) {
      return takeFrom(started);
    }
    return source == this ? super.getConnection() : source.getConnection();
  }

  /** The pool alone would wait as long for a database that is down as for one that is busy. */
  private Connection takeFrom(HikariPool pool) throws SQLException {
    long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(getConnectionTimeout());
    while (true) {
      try {
        Connection connection = pool.getConnection(LOOK_AFTER_MILLIS);
        probe.answered();
        return connection;
      } catch (SQLTransientConnectionException e) {
        if (System.nanoTime() - deadline >= 0
            || (pool.getTotalConnections() == 0 && probe.isDown(this))) {
          throw e;
        }
      }
    }
  }

  @Override
  public synchronized void close() {
    if (reserve != null) {
      reserve.close();
    }
    super.close();
  }

  /** Made on first use, by when this pool has all its settings. */
  private synchronized HikariDataSource reserve() {
    if (reserve == null) {
      reserve = new HikariDataSource();
      copyStateTo(reserve);
      reserve.setPoolName(getPoolName() + "-reserve");
      reserve.setMaximumPoolSize(RESERVE);
      reserve.setMinimumIdle(1);

      reserve.setInitializationFailTimeout(-1);
    }
    return reserve;
  }
}
