package dev.steppe.e2e.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.dev.postgres.Database;
import dev.steppe.e2e.harness.Http;
import dev.steppe.e2e.harness.PostgresTools;
import dev.steppe.e2e.harness.Program;
import dev.steppe.testing.TestServices;
import java.net.URI;
import java.net.http.HttpRequest;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** A server whose PostgreSQL is away. */
class DatabaseWaitTest {
  private final Database database = TestServices.newDatabase();

  @Test
  void itWaitsAndThenStarts() {
    try (var link = new FaultProxy(database::port)) {
      link.cut();
      try (Program server = server(link.port(), "5m")) {
        server.awaitOutput("Waiting up to 5m for PostgreSQL");
        link.mend();

        assertThat(server.awaitOutput("The server is ready").out()).containsOnlyOnce("Waiting up");
      }
    }
  }

  @Test
  void itGivesUpAtTheLimitAndNamesTheAddress() {
    int port = TestServices.freePort();
    Program server = server(port, "200ms");

    assertThat(server.result().exits(1)).doesNotContain(database.password());
    assertThat(server.err())
        .startsWith("Error: PostgreSQL did not answer within 200ms (steppe.database.startup-wait)")
        .contains("127.0.0.1:" + port)
        .hasLineCount(1);
  }

  @Test
  void itCanBeStoppedMeanwhile() {
    Program server = server(TestServices.freePort(), "1h").awaitOutput("Waiting up to 1h");

    assertThat(server.terminate().succeeds()).doesNotContain("Error");
  }

  private Program server(int databasePort, String limit) {
    return server(TestServices.freePort(), databasePort, limit);
  }

  private Program server(int port, int databasePort, String limit) {
    return Program.steppe(
        Map.of(
            "SPRING_DATASOURCE_PASSWORD",
            database.password(),
            "STEPPE_DATABASE_STARTUPWAIT",
            limit),
        List.of(
            "server",
            "-port=" + port,
            "-database-url=jdbc:postgresql://127.0.0.1:%d/%s"
                .formatted(databasePort, database.name()),
            "-database-user=" + database.user()));
  }

  @Test
  void itWaitsForAPrimary() {
    PostgresTools.sql(
        database,
        "ALTER DATABASE %s SET default_transaction_read_only = on".formatted(database.name()));

    Program server = server(database.port(), "1h");

    assertThat(server.awaitOutput("Waiting up to 1h").terminate().succeeds())
        .contains("targetServerType: primary");
  }

  @Test
  void anOutageIsLoggedInAFewLinesWithItsCauseAndSoIsItsEnd() {
    int port = TestServices.freePort();
    try (var link = new FaultProxy(database::port);
        Program server = server(port, link.port(), "5m")) {
      int before = server.awaitOutput("The server is ready").out().length();
      var jobs =
          HttpRequest.newBuilder(URI.create("http://127.0.0.1:%d/v1/jobs".formatted(port)))
              .header("X-Nomad-Token", UUID.randomUUID().toString());

      link.cut();
      server.awaitOutput("The database is not answering");
      assertThat(Http.send(jobs).statusCode()).isEqualTo(503);
      Http.send(
          HttpRequest.newBuilder(
              URI.create("http://127.0.0.1:%d/actuator/health/readiness".formatted(port))));
      link.mend();

      server.awaitOutput("The database answers again");
      assertThat(Http.send(jobs).statusCode()).isEqualTo(403);
      assertThat(server.out().substring(before))
          .containsOnlyOnce("The database is not answering")
          .doesNotContain("\tat ");
    }
  }
}
