package dev.steppe.agent.allocation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.agent.storage.DataFolder;
import dev.steppe.agent.storage.Disk;
import dev.steppe.agent.supervision.StopReason;
import dev.steppe.agent.supervision.TaskProgress;
import dev.steppe.core.cluster.Report;
import dev.steppe.testing.JsonLosses;
import dev.steppe.wire.protocol.Protocol;
import dev.steppe.wire.protocol.Work;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.json.JsonMapper;

/** The data folder of an agent of release 0.1.0 reads, and writes back with all that it held. */
class ReleasedStateTest {
  private DataFolder data;

  @BeforeEach
  void openACopy(@TempDir Path folder) throws IOException {
    FileSystemUtils.copyRecursively(Path.of("src/test/resources/upgrade/data-folder"), folder);
    data = DataFolder.open(folder);
  }

  @AfterEach
  void close() throws IOException {
    data.close();
  }

  @Test
  void theNodeKeepsItsIdentity() throws IOException {
    assertHolds(data.identity(), data.state().resolve("node.json"));
  }

  @Test
  void everyAllocationIsReadWithItsJob() throws IOException {
    var records = new StateStore(data);

    assertThat(records.allocations())
        .extracting(record -> record.report().status())
        .containsExactlyInAnyOrder(Report.Status.COMPLETE, Report.Status.RUNNING);
    for (AllocationRecord record : records.allocations()) {
      assertHolds(record, records.folderOf(record.assignment().id()).resolve("allocation.json"));
      assertThat(records.job(record.assignment().job())).isPresent();
    }
  }

  @Test
  void everyJobKeepsItsFields() throws IOException {
    assertThat(Disk.list(data.state().resolve("jobs")))
        .hasSize(2)
        .allSatisfy(
            file -> assertHolds(Protocol.decode(Files.readAllBytes(file), Work.Spec.class), file));
  }

  /** The folder shows only a few of these. */
  @Test
  void everyStoredConstantKeepsItsName() {
    assertThat(TaskProgress.Stage.values())
        .extracting(Enum::name)
        .contains(
            "WAITING BACKING_OFF STARTING RUNNING LEAVING DELAYING SIGNALLED KILLED DEAD"
                .split(" "));
    assertThat(TaskProgress.AfterStop.values())
        .extracting(Enum::name)
        .contains("NOTHING", "RESTART", "RETRY", "RESUME");
    assertThat(StopReason.values())
        .extracting(Enum::name)
        .contains("STOPPED FINISHED LEADER_DEAD TASK_FAILED CUT_OFF STATE_LOST".split(" "));
  }

  private static void assertHolds(Object read, Path file) {
    JsonMapper json = JsonMapper.shared();
    assertThat(JsonLosses.between(json.readTree(file), json.readTree(Protocol.encode(read))))
        .isEmpty();
  }
}
