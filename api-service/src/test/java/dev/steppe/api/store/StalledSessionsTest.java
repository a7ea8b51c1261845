package dev.steppe.api.store;

import static dev.steppe.api.testing.TestServer.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steppe.api.testing.TestServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

class StalledSessionsTest {
  private final TestServer server = TestServer.shared();

  @Test
  void aServerThatFreezesWithTheCommitLockLosesItOnceAnotherWaits() throws SQLException {
    try (Connection frozen = server.database().connect();
        Statement statement = frozen.createStatement();
        Connection pooled = server.bean(DataSource.class).getConnection();
        var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      frozen.setClientInfo("ApplicationName", pooled.getClientInfo("ApplicationName"));
      frozen.setAutoCommit(false);
      statement.execute("SELECT FROM commit_index FOR UPDATE");
      Future<Long> waiting = threads.submit(() -> server.bean(Commits.class).run(_ -> {}));

      eventually()
          .until(() -> {
            server.bean(StalledSessions.class).endThoseSilentFor(Duration.ofMillis(500));
            return waiting.isDone();
          });

      assertThat(waiting.resultNow()).isPositive();
      assertThatThrownBy(frozen::commit).isInstanceOf(SQLException.class);
    }
  }

  @Test
  void noConnectionWaitsForEverForAnAnswer() throws SQLException {
    try (Connection pooled = server.bean(DataSource.class).getConnection()) {
      assertThat(pooled.getNetworkTimeout()).isEqualTo(30_000);
    }
  }
}
