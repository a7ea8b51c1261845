package dev.steppe.api.platform.db;

import static dev.steppe.api.testing.TestServer.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.steppe.api.platform.error.DatabaseOutage;
import dev.steppe.api.testing.TestServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;

class BrokenConnectionsTest {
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
  void aConnectionThatBreaksInATransactionIsAnOutageAndItsValuesAreNotQuoted() {
    JdbcTemplate jdbc = server.bean(JdbcTemplate.class);
    String fatal =
        "DELETE FROM commit_index WHERE value::text = ? OR pg_terminate_backend(pg_backend_pid())";
    List<Object[]> values = List.<Object[]>of(new Object[] {"s3cret"});
    var inBatch = new AtomicReference<Throwable>();

    Throwable thrown =
        catchThrowable(() ->
            server
                .bean(Commits.class)
                .run(_ -> inBatch.set(catchThrowable(() -> jdbc.batchUpdate(fatal, values)))));

    assertThat(List.of(inBatch.get(), thrown)).allMatch(DatabaseOutage::caused);
    assertThat(inBatch.get()).message().doesNotContain("s3cret");
    assertThat(catchThrowable(() -> jdbc.execute("SELECT nonsense")))
        .matches(e -> !DatabaseOutage.caused(e));
  }

  @Test
  void noConnectionWaitsForEverForAnAnswer() throws SQLException {
    try (Connection pooled = server.bean(DataSource.class).getConnection()) {
      assertThat(pooled.getNetworkTimeout()).isEqualTo(30_000);
    }
  }
}
