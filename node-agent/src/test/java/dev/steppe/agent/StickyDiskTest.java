package dev.steppe.agent;

import static dev.steppe.agent.TestAllocation.block;
import static dev.steppe.agent.TestAllocation.task;
import static dev.steppe.core.cluster.Report.Status.COMPLETE;
import static dev.steppe.core.cluster.Report.Status.PENDING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.wire.protocol.Assignment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class StickyDiskTest {
  private static final String COUNT =
      task(
          "t",
          "for f in local/n ../alloc/data/n tmp/n; do echo x >>$f; wc -l <$f; done; exec sleep 600");
  private static final String STICKY = block("ephemeral_disk", "sticky = true") + COUNT;

  @RegisterExtension final TestNode node = new TestNode();

  @Test
  void aReplacementWaitsForItsPredecessorAndGetsItsDataEvenPastOneThatNeverRan() {
    var first = node.run(STICKY);
    first.awaitOutput("t", 3);
    var skipped = replace(first, STICKY).await(PENDING);
    var third = replace(skipped, STICKY);
    skipped.stop().await(COMPLETE);
    node.awaitHeartbeats();
    assertThat(third.file("")).doesNotExist();

    first.stop();

    assertThat(third.awaitOutput("t", 3)).containsExactly("2", "2", "1");
    third.stop().await(COMPLETE);
    assertThat(replace(third, COUNT).awaitOutput("t", 3)).containsExactly("1", "1", "1");
  }

  private TestAllocation replace(TestAllocation previous, String group) {
    return node.declare("", group).with(Assignment::previous, previous.id).assign();
  }
}
