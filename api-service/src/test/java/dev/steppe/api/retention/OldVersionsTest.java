package dev.steppe.api.retention;

import static dev.steppe.api.testing.TestServer.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.deployment.Deployments;
import dev.steppe.api.job.JobCommand;
import dev.steppe.api.job.JobCommands;
import dev.steppe.api.job.JobVersions;
import dev.steppe.api.job.Jobs;
import dev.steppe.api.job.Preconditions;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.testing.TestNode;
import dev.steppe.api.testing.TestServer;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.schedule.Command;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.read.JobReader;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Clock;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.simple.JdbcClient;

class OldVersionsTest {
  private final TestServer server = TestServer.shared();
  private final JdbcClient jdbc = server.bean(JdbcClient.class);
  private final JobKey key = new JobKey("default", "history-" + UUID.randomUUID());
  private final TestNode node = TestNode.join(server, key.id(), 1000);

  @Test
  void historyStaysUnlessARetentionIsSetAndThenWhatIsNeededStays() {
    submit(0);
    eventually()
        .until(() -> {
          node.obey();
          return !job().memory().stableVersions().isEmpty();
        });
    IntStream.rangeClosed(1, 4).forEach(this::submit);
    jdbc.sql("UPDATE job_version SET submitted_at = '2001-01-01' WHERE incarnation = ?")
        .param(job().incarnation())
        .update();
    jdbc.sql("UPDATE deployment SET modified_at = '2001-01-01' WHERE job_id = ?")
        .param(key.id())
        .update();

    server.bean(GarbageCollector.class).collectNow();
    assertThat(versions()).containsExactly(4L, 3L, 2L, 1L, 0L);
    assertThat(server.bean(Deployments.class).ofJob(key)).hasSize(5);

    collectHistory();

    Set<Long> needed = new HashSet<>(Set.of(0L, 4L));
    server
        .bean(Allocations.class)
        .ofJob(job())
        .forEach(each -> needed.add(each.allocation().intent().version()));
    assertThat(versions()).containsExactlyInAnyOrderElementsOf(needed).hasSizeLessThan(5);
    assertThat(server.bean(Deployments.class).ofJob(key))
        .map(each -> each.value().version())
        .containsExactly(4L);
    submit(5);
  }

  @Test
  void aTaggedVersionIsNeverCollected() throws Exception {
    IntStream.rangeClosed(0, 2)
        .forEach(release -> submit(release, "type = \"batch\"\nparameterized {}"));
    var tag =
        HttpRequest.newBuilder(
                server.address().resolve("/v1/job/%s/versions/keep/tag".formatted(key.id())))
            .PUT(HttpRequest.BodyPublishers.ofString("{\"Version\": 0}"));
    try (var http = HttpClient.newHttpClient()) {
      assertThat(http.send(tag.build(), HttpResponse.BodyHandlers.discarding()).statusCode())
          .isEqualTo(200);
    }
    jdbc.sql("UPDATE job_version SET submitted_at = '2001-01-01' WHERE incarnation = ?")
        .param(job().incarnation())
        .update();

    collectHistory();

    assertThat(versions()).containsExactly(2L, 0L);
  }

  private List<Long> versions() {
    return server.bean(JobVersions.class).history(job(), 0, 10).stream()
        .map(JobVersions.Outline::number)
        .toList();
  }

  private StoredJob job() {
    return server.bean(Jobs.class).get(key);
  }

  private void collectHistory() {
    Duration year = Duration.ofDays(365);
    new GarbageCollector(
            jdbc,
            server.bean(Commits.class),
            new RetentionSettings(year, year, year, year, year),
            server.bean(Clock.class))
        .run();
  }

  private void submit(int release) {
    submit(release, "update { min_healthy_time = \"1ms\" }");
  }

  private void submit(int release, String jobLines) {
    Job job =
        JobReader.read(
            """
            job "%1$s" {
              datacenters = ["%1$s"]
              %3$s
              group "app" {
                task "main" {
                  driver = "raw_exec"
                  config { command = "/bin/true" }
                  kill_timeout = "1%2$ds"
                }
              }
            }
            """
                .formatted(key.id(), release, jobLines));
    server
        .bean(JobCommands.class)
        .execute(
            Caller.UNRESTRICTED,
            key,
            new JobCommand.Submit(new Command.Submit(job), null),
            Preconditions.NONE);
  }
}
