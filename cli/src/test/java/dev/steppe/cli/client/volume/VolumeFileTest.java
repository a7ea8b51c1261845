package dev.steppe.cli.client.volume;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steppe.jobspec.hcl.source.Source;
import dev.steppe.wire.volume.CsiVolumeSpec;
import dev.steppe.wire.volume.HostVolumeSpec;
import dev.steppe.wire.volume.TopologyView;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class VolumeFileTest {
  private static VolumeFile read(String text) {
    return VolumeFile.read(new Source("v.hcl", text));
  }

  @Test
  void readsNomadsFormInHclAndJson() {
    VolumeFile file =
        read(
            """
            id = "db[0]"
            type = "csi"
            plugin_id = "ebs"
            capacity_min = "1.5GiB"
            capacity_max = "20G"
            capability {
              access_mode = "single-node-writer"
              attachment_mode = "file-system"
            }
            mount_options { mount_flags = ["noatime"] }
            topology_request {
              required {
                topology {
                  segments { "topology.ebs.csi.aws.com/zone" = "a" }
                }
              }
            }
            secrets { key = "hunter2" }
            parameters = { iops = 3000 }
            """);

    CsiVolumeSpec spec = ((VolumeFile.Csi) file).spec();
    assertThat(List.of(spec.requestedCapacityMin(), spec.requestedCapacityMax()))
        .containsExactly(1_610_612_736L, 20_000_000_000L);
    assertThat(spec.requestedTopologies().required())
        .containsExactly(new TopologyView(Map.of("topology.ebs.csi.aws.com/zone", "a")));
    assertThat(spec.parameters()).isEqualTo(Map.of("iops", "3000"));
    assertThat(spec.toString()).doesNotContain("hunter2");
    assertThat(
            read(
                """
                {"id": "db[0]", "type": "csi", "plugin_id": "ebs", "capacity_min": "1536 MiB", "capacity_max": 20000000000,
                 "capability": [{"access_mode": "single-node-writer", "attachment_mode": "file-system"}],
                 "mount_options": {"mount_flags": ["noatime"]}, "secrets": {"key": "hunter2"}, "parameters": {"iops": "3000"},
                 "topology_request": {"required": {"topology": {"segments": {"topology.ebs.csi.aws.com/zone": "a"}}}}}\
                """))
        .isEqualTo(file);
  }

  @Test
  void readsTheLooserLayoutOfHcl1AndLeavesAReferenceToANodeAsText() {
    var file =
        (VolumeFile.Host)
            read(
                """
                type = "host", name = "db",
                parameters { "mode" = "0700" uid = 7 }
                constraint
                {
                  attribute = "${attr.kernel.name}"
                  value = "linux"
                }
                """);

    assertThat(file.spec().parameters()).isEqualTo(Map.of("mode", "0700", "uid", "7"));
    assertThat(file.spec().constraints())
        .containsExactly(new HostVolumeSpec.VolumeConstraint("${attr.kernel.name}", "", "linux"));
  }

  @Test
  void namesEveryMistakeAndQuotesNoValue() {
    assertThatThrownBy(() ->
            read(
                """
                type = "csi"
                id = "db"
                capacity_min = "lots"
                secret { key = "hunter2" }
                secrets { key = ["hunter2"] }
                mount_options { flags = ["hunter2"] }
                """))
        .hasMessageContainingAll(
            "\"plugin_id\" is required",
            "v.hcl:3",
            "Invalid size",
            "Unknown block \"secret\"",
            "\"key\" must be a string",
            "Unknown argument \"flags\"")
        .hasMessageNotContaining("hunter2");
  }
}
