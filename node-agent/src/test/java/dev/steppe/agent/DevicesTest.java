package dev.steppe.agent;

import static dev.steppe.agent.TestAllocation.SERVE;
import static dev.steppe.agent.TestAllocation.task;
import static dev.steppe.core.cluster.Report.Status.COMPLETE;
import static dev.steppe.core.cluster.Report.Status.FAILED;
import static dev.steppe.core.cluster.Report.Status.PENDING;
import static dev.steppe.core.cluster.Report.Status.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steppe.core.cluster.NodeDevice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class DevicesTest {
  /** In the shape of the real report, with a GPU that is split into instances. */
  private static final String REPORT =
      """
      <?xml version="1.0" ?>
      <!DOCTYPE nvidia_smi_log SYSTEM "nvsmi_device_v12.dtd">
      <nvidia_smi_log>
        <driver_version>550.54</driver_version>
        <gpu id="00000000:01:00.0">
          <product_name>Tesla T4</product_name><uuid>GPU-one</uuid><minor_number>3</minor_number>
          <fb_memory_usage><total>15360 MiB</total></fb_memory_usage>
          <bar1_memory_usage><total>N/A</total></bar1_memory_usage>
        </gpu>
        <gpu id="00000000:02:00.0">
          <uuid>GPU-split</uuid><mig_mode><current_mig>Enabled</current_mig></mig_mode>
        </gpu>
      </nvidia_smi_log>
      """;

  @RegisterExtension final TestNode node = new TestNode();
  @TempDir Path folder;

  private List<NodeDevice> offered() {
    assertThat(node.startAgent().awaitRegistered(Duration.ofSeconds(90))).isTrue();
    return node.server.registration().profile().capacity().devices();
  }

  @Test
  void reportedGpusAreOfferedAndNamedToTheirTaskAndOutlastAFailingProgram() throws IOException {
    Path report = Files.writeString(folder.resolve("report"), REPORT);
    Path program =
        Files.writeString(folder.resolve("nvidia-smi"), "#!/bin/sh\nexec cat '" + report + "'");
    Files.setAttribute(program, "unix:mode", 0755);
    node.set("steppe.agent.nvidia-smi", program.toString());

    List<NodeDevice> found = offered();
    assertThat(found)
        .singleElement()
        .satisfies(gpu -> {
          assertThat(gpu.answersTo("nvidia/gpu/Tesla T4")).isTrue();
          assertThat(gpu.attributes())
              .isEqualTo(Map.of("memory", "15360 MiB", "driver_version", "550.54"));
          assertThat(gpu.paths()).contains("/dev/nvidia3", "/dev/nvidiactl");
        });
    var allocation =
        node.declare(
                "",
                task(
                    "t",
                    "echo $STEPPE_DEVICES $NVIDIA_VISIBLE_DEVICES $CUDA_VISIBLE_DEVICES; exec sleep 600"))
            .withDevice("GPU-one", "nvidia", "gpu")
            .assign();
    assertThat(allocation.awaitOutput("t", 1)).containsExactly("GPU-one GPU-one GPU-one");

    node.closeAgent();
    Files.delete(report);
    assertThat(offered()).isEqualTo(found);
  }

  @Test
  void aListedDeviceHasOneHolderAtATimeAndOneThatHasGoneFailsItsTask() {
    node.set("steppe.agent.devices.a.name", "acme/dice/d6")
        .set("steppe.agent.devices.a.paths", "/dev/urandom")
        .set("steppe.agent.devices.a.attributes.sides", "6");
    assertThat(offered())
        .containsExactly(
            new NodeDevice(
                "a", "acme", "dice", "d6", Map.of("sides", "6"), List.of("/dev/urandom")));

    var first =
        node.declare("", task("t", SERVE)).withDevice("a", "acme", "dice").assign().await(RUNNING);
    var second =
        node.declare("", task("t", SERVE)).withDevice("a", "acme", "dice").assign().await(PENDING);
    var third =
        node.declare("", task("t", SERVE)).withDevice("b", "acme", "dice").assign().await(FAILED);

    assertThat(third.state("t").events().toString()).contains("no longer has the device b");
    assertThat(second.report().status()).isEqualTo(PENDING);
    first.stop().await(COMPLETE);
    second.await(RUNNING);
  }

  @Test
  void aBadSettingNamesItsDevice() {
    node.set("steppe.agent.devices.a.name", "acme/dice/d6")
        .set("steppe.agent.devices.a.paths", "/dev/../etc/hosts");
    assertThatThrownBy(node::startAgent)
        .rootCause()
        .hasMessageContainingAll("device \"a\"", "under /dev");
  }
}
