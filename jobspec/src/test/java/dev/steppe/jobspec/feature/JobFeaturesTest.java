package dev.steppe.jobspec.feature;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.jobspec.driver.Drivers;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.TestJobs;
import dev.steppe.jobspec.read.JobFormat;
import dev.steppe.jobspec.read.JobReader;
import dev.steppe.jobspec.schema.BlockType;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class JobFeaturesTest {
  private static Job job(String resources) {
    return JobReader.read(
        """
        job "web" {
          group "g" {
            task "t" {
              driver = "docker"
              config { image = "web" }
              resources { %s }
            }
          }
        }
        """
            .formatted(resources));
  }

  @Test
  void aJobNeedsOnlyWhatItSetsAndTheFirstReleaseLacks() {
    assertThat(JobFeatures.neededBy(job("secrets = 0"))).isEmpty();
    assertThat(JobFeatures.neededBy(job("secrets = 4"))).containsExactly("resources.secrets");
    assertThat(JobFeatures.announced())
        .contains("resources.secrets")
        .doesNotContain("task.driver=docker");
  }

  @Test
  void aCniNetworkOfAnyNameNeedsOneFeatureAndABridgeNone() {
    Job cni = TestJobs.file(TestJobs.in("group", "network { mode = 'cni/lan' }")).job();
    Job bridge = TestJobs.file(TestJobs.in("group", "network { mode = 'bridge' }")).job();

    assertThat(JobFeatures.neededBy(cni)).containsExactly("network.mode=cni/*");
    assertThat(JobFeatures.neededBy(bridge)).isEmpty();
  }

  @Test
  void whatIsLeftOutForAnOlderAgentChangesNothing() {
    Job job = job("memory = 64");

    assertThat(JobFormat.fromJson(JobFeatures.toJson(job, _ -> false))).isEqualTo(job);
  }

  /** Else a new field of one would pass for a field that an older agent has in the other. */
  @Test
  void blocksOfDifferentKindsHaveDifferentNames() {
    Map<String, Set<BlockType>> kinds = new HashMap<>();
    visit("job", BlockType.of(Job.class), kinds);
    Drivers.names().forEach(name -> visit(name, Drivers.named(name).orElseThrow().schema(), kinds));

    assertThat(kinds).allSatisfy((name, types) -> assertThat(types).as(name).hasSize(1));
  }

  private static void visit(String name, BlockType type, Map<String, Set<BlockType>> kinds) {
    kinds.computeIfAbsent(name, _ -> new HashSet<>()).add(type);
    type.blockFields().stream()
        .filter(field -> field.field().supported())
        .forEach(field -> visit(JobFeatures.blockName(name, field), field.block(), kinds));
  }

  @Test
  void aTimeLimitAndAScriptAtTheStartNeedAgentsThatKnowThem() {
    String template =
        "template {; destination = 'local/a'; data = 'a'; change_mode = 'script'; change_script {; command = 'x'; run_on_first_render = %b; }; }";
    Job without = TestJobs.file(TestJobs.in("task", template.formatted(false))).job();

    assertThat(
            JobFeatures.neededBy(
                TestJobs.file(TestJobs.in("task", template.formatted(true))).job()))
        .containsExactly("change_script.run_on_first_render");
    assertThat(
            JobFeatures.neededBy(
                TestJobs.file(TestJobs.in("group", "max_run_duration = '1h'")).job()))
        .containsExactly("group.max_run_duration");
    assertThat(JobFeatures.toJson(without, _ -> false).toString())
        .doesNotContain("runOnFirstRender", "maxRunDuration");
  }
}
