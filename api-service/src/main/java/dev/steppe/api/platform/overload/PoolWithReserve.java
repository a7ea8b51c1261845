package dev.steppe.api.platform.overload;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The pool of connections, and a small second one that only heartbeats and health checks use. */
final class PoolWithReserve extends HikariDataSource {
  private static final int RESERVE = 3;

  private @Nullable HikariDataSource reserve;

  @Override
  public Connection getConnection() throws SQLException {
    return ActiveRequest.isVital() ? reserve().getConnection() : super.getConnection();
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
