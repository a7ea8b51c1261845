package dev.steppe.core.schedule;

import static dev.steppe.core.simulation.JobSpec.batch;
import static dev.steppe.core.simulation.JobSpec.service;
import static dev.steppe.core.simulation.JobSpec.system;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.core.cluster.Report;
import dev.steppe.core.simulation.JobSpec;
import dev.steppe.core.simulation.Scenario;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A slot never runs twice: a replacement waits for its predecessor to exit. */
class SuccessionTest {

  /** Longer than the healthy and the progress deadline. */
  private static final Duration FLUSH = ofMinutes(30);

  enum Cause {
    RELEASE,
    ALLOC_STOP,
    DRAIN,
    SCALE_DOWN_AND_UP,
    STOP_AND_RUN
  }

  private final JobSpec db = service("db");
  private final Scenario cluster = Scenario.withNodes(2);

  @BeforeEach
  void exitsAreSlow() {
    cluster.world().agents().takeToExit(_ -> FLUSH);
  }

  @ParameterizedTest
  @EnumSource
  void aReplacementStartsOnceItsPredecessorHasExitedAndMissesNoDeadline(Cause cause) {
    Allocation old = cluster.running(db).live().getFirst();

    switch (cause) {
      case RELEASE -> cluster.submit(db.image("db:2"));
      case ALLOC_STOP -> cluster.stop(old);
      case DRAIN -> cluster.drain(old.node());
      case SCALE_DOWN_AND_UP -> {
        cluster.scale(0);
        cluster.scale(1);
      }
      case STOP_AND_RUN -> {
        cluster.order(new Command.Stop(false));
        cluster.submit(db);
      }
    }

    cluster.advance(FLUSH.minusSeconds(1));
    assertThat(only().intent().awaits()).containsExactly(old.id());
    assertThat(only().report().status()).isEqualTo(Report.Status.PENDING);
    cluster.advance(ofMinutes(1));
    assertThat(only().healthy()).isTrue();
    assertThat(cluster.deployment().status()).isEqualTo(Deployment.Status.SUCCESSFUL);
  }

  @Test
  void theDeadlinesRunOnceTheWaitIsOver() {
    cluster.running(db).failHealthChecksOf("db:2");
    cluster.submit(db.image("db:2"));

    cluster.advance(FLUSH.plusMinutes(9));
    assertThat(cluster.deployment().status()).isEqualTo(Deployment.Status.RUNNING);
    cluster.advance(ofMinutes(1));
    assertThat(cluster.deployment().status()).isEqualTo(Deployment.Status.FAILED);
  }

  @Test
  void aReplacementOfAReplacementStillWaitsForTheFirst() {
    Allocation first = cluster.running(db).live().getFirst();

    cluster.submit(db.image("db:2"));
    cluster.submit(db.image("db:3"));

    assertThat(only().intent().awaits()).containsExactly(first.id());
  }

  @Test
  void aNodeThatStopsAnsweringIsNotWaitedFor() {
    Allocation old = cluster.running(db).live().getFirst();
    cluster.drain(old.node());

    cluster.lose(old.node());

    assertThat(only().report().status()).isEqualTo(Report.Status.RUNNING);
  }

  @Test
  void aCanaryStartsBesideWhatIsStoppingInItsSlot() {
    cluster.running(db.canaries(1)).stop(only());

    cluster.submit(db.canaries(1).image("db:2"));

    assertThat(cluster.regulars().getFirst().withheld()).isTrue();
    assertThat(cluster.canaries().getFirst().report().status()).isEqualTo(Report.Status.RUNNING);
  }

  @Test
  void aSystemJobWaitsOnEachNodeForThatNodeAlone() {
    cluster.running(system("logs")).order(new Command.Stop(false));
    cluster.submit(system("logs"));

    cluster.addNode();

    assertThat(cluster.live())
        .extracting(each -> each.intent().awaits().size())
        .containsExactly(1, 1, 0);
  }

  @Test
  void batchWorkWaitsToo() {
    cluster.running(batch("report")).stop(only());

    assertThat(only().withheld()).isTrue();
    cluster.advance(FLUSH);
    assertThat(only().report().status()).isEqualTo(Report.Status.RUNNING);
  }

  private Allocation only() {
    assertThat(cluster.live()).hasSize(1);
    return cluster.live().getFirst();
  }
}
