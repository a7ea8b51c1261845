package dev.steppe.agent.link;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.core.cluster.Report;
import dev.steppe.core.cluster.Report.Status;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class OutboxTest {
  private final UUID first = UUID.randomUUID();
  private final UUID second = UUID.randomUUID();

  @Test
  void aReceiptGivesWayToNewsOfTheSameAllocationAndHoldsUpNoOther() throws Exception {
    var outbox = new Outbox(Duration.ofDays(1));
    outbox.put(first, report(1, Status.PENDING));
    outbox.put(second, report(1, Status.FAILED));

    Map<UUID, Report> batch = outbox.awaitBatch();
    assertThat(batch).isEqualTo(Map.of(second, report(1, Status.FAILED)));
    outbox.delivered(batch);

    outbox.put(first, report(2, Status.PENDING));
    assertThat(outbox.awaitBatch()).isEqualTo(Map.of(first, report(2, Status.PENDING)));
  }

  @Test
  void aReceiptThatNothingFollowsIsSentInTheEnd() throws Exception {
    var outbox = new Outbox(Duration.ofMillis(20));
    outbox.put(first, report(1, Status.PENDING));

    assertThat(outbox.awaitBatch()).isEqualTo(Map.of(first, report(1, Status.PENDING)));
  }

  private static Report report(long sequence, Status status) {
    return new Report(sequence, status, 0, Map.of(), Map.of());
  }
}
