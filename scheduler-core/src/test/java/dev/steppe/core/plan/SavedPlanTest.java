package dev.steppe.core.plan;

import static dev.steppe.core.simulation.JobSpec.service;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.core.schedule.Command;
import dev.steppe.core.simulation.JobSpec;
import dev.steppe.core.simulation.Scenario;
import dev.steppe.jobspec.diff.JobEquivalence;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SavedPlanTest {

  private static final long INDEX = 7;

  private final PlanToken seal = new PlanToken("this cluster's key".getBytes(UTF_8));
  private final JobSpec next = service("web").count(2).memory(600);
  private final Scenario cluster = Scenario.withNodes(2).running(next.count(1));
  private final String token = seal.token(basis(next, INDEX));

  @Test
  void unrelatedActivityDoesNotMakeAPlanStale() {
    cluster.addNode();
    cluster.running(service("other").count(3).memory(300));
    cluster.advance(ofHours(5));

    assertThat(seal.differences(token, basis(next, INDEX))).isEmpty();
  }

  @Test
  void anotherFileIsRefused() {
    assertThat(seal.differences(token, basis(next.job("", "priority", 70), INDEX)))
        .containsExactly("The job to be run is not the one that was planned.");
  }

  @Test
  void aJobThatChangedMeanwhileIsRefused() {
    assertThat(seal.differences(token, basis(next, 9)))
        .containsExactly("The job changed after it was planned (index 7, now 9).");
  }

  @Test
  void aPlanThatNoLongerFitsIsRefused() {
    cluster.drain(cluster.node(2));

    assertThat(seal.differences(token, basis(next, INDEX)))
        .containsExactly("The rollout would have completed, and now would not.");
  }

  @Test
  void otherOptionsAndTheTotalsThatTheyGiveAreNamed() {
    var preserving = new Command.Submit(next.toJob(), true, false);

    assertThat(seal.differences(token, basis(preserving, INDEX)))
        .contains(
            "The options were [] and are now [preserve-counts].",
            "Group \"web\" was planned as 1 created, 1 unchanged, and would now be 1 unchanged.");
  }

  @Test
  void aTokenOfAnotherClusterOrWithAnEditedBasisIsRefused() {
    String foreign = new PlanToken(new byte[] {1}).token(basis(next, INDEX));
    String other = seal.token(basis(next, 9));
    String spliced =
        other.substring(0, other.lastIndexOf('.')) + token.substring(token.lastIndexOf('.'));

    assertThat(seal.differences(foreign, basis(next, INDEX)))
        .containsExactly("The plan's digest is damaged, or was made by another cluster.")
        .isEqualTo(seal.differences(spliced, basis(next, 9)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ".", "v1", "v1..", "v1.%.%", "a.b.c.d", "v2.e30.x"})
  void aGarbledTokenIsRefusedInWords(String garbled) {
    assertThat(seal.differences(garbled, basis(next, INDEX)))
        .singleElement()
        .asString()
        .startsWith("The plan's digest");
  }

  @Test
  void aTokenDoesNotGiveAwayTheJobsPlainDigest() {
    String basis = new String(Base64.getUrlDecoder().decode(token.split("\\.", -1)[1]), UTF_8);

    assertThat(basis).contains("\"web\"").doesNotContain(JobEquivalence.digest(next.toJob()));
  }

  @Test
  void tokensOfTheFirstFormatStayReadable() {
    var basis =
        new PlanBasis(
            "abc", List.of(), 7, Map.of("web", new Totals(1, 2, 3, 4, 5, 6, 7)), true, "");

    String saved =
        "v1.eyJqb2IiOiIzQVp4ZlhOZC1hb1pQVThVeC13dktEdTNZN01NSmU5cnByaFcxV2ZWNjhNIiwib3B0a"
            + "W9ucyI6W10sInByaW9ySW5kZXgiOjcsImdyb3VwcyI6eyJ3ZWIiOnsicGxhY2UiOjEsImNhbmFyeSI6M"
            + "iwiZGVzdHJ1Y3RpdmUiOjMsImluUGxhY2UiOjQsIm1pZ3JhdGUiOjUsInN0b3AiOjYsImlnbm9yZSI6N"
            + "319LCJjb21wbGV0ZXMiOnRydWV9.dPiOZZ_MBVnumeoH1EUDLAgq3yf-D-7hOKkaqtg2HiI";

    assertThat(seal.differences(saved, basis)).isEmpty();
  }

  private PlanBasis basis(JobSpec spec, long index) {
    return basis(new Command.Submit(spec.toJob()), index);
  }

  private PlanBasis basis(Command command, long index) {
    return PlanBasis.of(Forecasts.planned(cluster.world(), "web", command), command, index);
  }
}
