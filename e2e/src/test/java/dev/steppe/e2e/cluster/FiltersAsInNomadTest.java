package dev.steppe.e2e.cluster;

import static dev.steppe.e2e.harness.Waiting.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.e2e.harness.DevMode;
import dev.steppe.e2e.harness.Http;
import dev.steppe.e2e.harness.JobTemplate;
import dev.steppe.e2e.harness.StockNomad;
import dev.steppe.testing.TestServices;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

/** A real Nomad and Steppe hold the same jobs, and must answer each filter as the table says. */
@Tag("nomad")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class FiltersAsInNomadTest {
  private static final String NAMESPACE = "?namespace=filters";
  private static final Map<String, String> JOBS =
      Map.of(
          "web",
              """
              priority = 70
              update { min_healthy_time = "100ms" }
              datacenters = ["dc1", "dc2"]
              meta = { "pack.name" = "shop", team = "red" }
              """,
          "cron", "type = \"batch\"\nperiodic { crons = [\"0 0 29 2 *\"] }",
          "param", "type = \"batch\"\nmeta { team = \"blue\" }\nparameterized {}");

  private final StockNomad nomad = new StockNomad(TestServices.sharedConsul().address());
  private final DevMode cluster = DevMode.shared();

  @BeforeAll
  void runTheSameJobsOnBoth() {
    nomad.awaitReady();
    nomad.cli("namespace", "apply", "filters").succeeds();
    cluster.nomad("namespace", "apply", "filters").succeeds();
    JOBS.forEach((name, lines) -> {
      String file =
          cluster.jobFile(
              JobTemplate.fill(
                  "/e2e/filtered.nomad.hcl",
                  Map.of("NAME", name, "LINES", lines, "COUNT", name.equals("web") ? 2 : 1)));
      nomad.cli("job", "run", "-detach", file).succeeds();
      cluster.nomad("job", "run", "-detach", file).succeeds();
    });
    String settled = "Status == successful";
    eventually()
        .until(() ->
            fromNomad("deployments", settled).equals("web")
                && fromSteppe("deployments", settled).equals("web"));
  }

  @AfterAll
  void stopThem() {
    nomad.close();
    JOBS.keySet()
        .forEach(job ->
            cluster
                .nomad("job", "stop", "-purge", "-detach", "-namespace=filters", job)
                .succeeds());
    eventually().until(() -> cluster.nomad("namespace", "delete", "filters").exitCode() == 0);
  }

  @ParameterizedTest
  @CsvFileSource(resources = "/e2e/filters.csv", delimiterString = " => ", quoteCharacter = '~')
  void bothAnswerAlike(String list, String filter, String expected) {
    assertThat(fromNomad(list, filter)).as("Nomad").isEqualTo(expected);
    assertThat(fromSteppe(list, filter)).as("Steppe").isEqualTo(expected);
  }

  private String fromNomad(String list, String filter) {
    return answer(nomad.address(), nomad.token(), list, filter);
  }

  private String fromSteppe(String list, String filter) {
    return answer(cluster.address(), "", list, filter);
  }

  /** The status of a refusal, or else the jobs that the items belong to. */
  private static String answer(URI server, String token, String list, String filter) {
    URI address =
        server.resolve("/v1/" + list + NAMESPACE + "&filter=" + URLEncoder.encode(filter, UTF_8));
    var answer = Http.send(HttpRequest.newBuilder(address).header("X-Nomad-Token", token));
    if (answer.statusCode() != 200) {
      return String.valueOf(answer.statusCode());
    }
    String jobs =
        Http.json(answer)
            .valueStream()
            .map(item -> item.path(list.equals("jobs") ? "ID" : "JobID").asString("some"))
            .distinct()
            .sorted()
            .collect(Collectors.joining(" "));
    return jobs.isEmpty() ? "none" : jobs;
  }
}
