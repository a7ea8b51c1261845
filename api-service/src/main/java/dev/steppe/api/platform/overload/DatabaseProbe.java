package dev.steppe.api.platform.overload;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.util.DriverDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells whether PostgreSQL takes connections, apart from a pool's waits and back-off, and logs when
 * that changes.
 */
final class DatabaseProbe {
  private static final Logger log = LoggerFactory.getLogger(DatabaseProbe.class);

  /** Requests wait out a restart or a switchover that is this quick. */
  private static final Duration BRIEF_OUTAGE = Duration.ofSeconds(2);

  private static final Duration FRESH_FOR = Duration.ofMillis(200);
  private static final String PATIENCE_SECONDS = "2";

  /** One attempt for all who wait. */
  private final LoadingCache<HikariConfig, Boolean> answers =
      Caffeine.newBuilder().expireAfterWrite(FRESH_FOR).build(this::tryToConnect);

  private final AtomicReference<@Nullable Long> awaySince = new AtomicReference<>();

  /** Whether it has been away for so long that nobody should wait for it. */
  boolean isDown(HikariConfig pool) {
    Long since = answers.get(pool) ? null : awaySince.get();
    return since != null && System.nanoTime() - since > BRIEF_OUTAGE.toNanos();
  }

  /** Notes that it has taken a connection. */
  void answered() {
    if (awaySince.get() != null && awaySince.getAndSet(null) != null) {
      log.info("The database answers again.");
    }
  }

  private boolean tryToConnect(HikariConfig pool) {
    var settings = new Properties();
    settings.putAll(pool.getDataSourceProperties());
    settings.setProperty("loginTimeout", PATIENCE_SECONDS);
    try (Connection _ =
        new DriverDataSource(
                pool.getJdbcUrl(), null, settings, pool.getUsername(), pool.getPassword())
            .getConnection()) {
      answered();
      return true;
    } catch (SQLException e) {
      if (awaySince.compareAndSet(null, System.nanoTime())) {
        log.warn("The database is not answering. Tasks keep running. {}", e.getMessage());
      }
      return false;
    }
  }
}
