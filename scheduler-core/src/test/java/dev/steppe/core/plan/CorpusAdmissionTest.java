package dev.steppe.core.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.core.schedule.Command;
import dev.steppe.core.simulation.Scenario;
import dev.steppe.core.simulation.World;
import dev.steppe.jobspec.hcl.source.Diagnostic;
import dev.steppe.jobspec.job.Corpus;
import dev.steppe.jobspec.job.CorpusTest;
import dev.steppe.jobspec.job.JobFile;
import dev.steppe.jobspec.validate.UnsupportedFeatures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** How many of other people's valid jobs can be planned. None of them is ever run. */
@Tag("corpus")
class CorpusAdmissionTest {
  private static final Pattern LEFT_OUT =
      Pattern.compile("\\.(gateway|transparent_proxy)\\b|\\.driver is \"qemu\"|^region is");

  @Test
  void aValidJobIsPlannedUnlessItNeedsAFeatureThatIsLeftOut() throws IOException {
    Set<String> invalid = CorpusTest.faults().keySet();
    List<Corpus.Sample> valid =
        Corpus.samples().stream().filter(sample -> !invalid.contains(sample.toString())).toList();
    World world = Scenario.withNodes(3).world();
    int planned = 0;
    Map<String, String> refusedForMore = new TreeMap<>();

    for (Corpus.Sample sample : valid) {
      JobFile file = sample.read();
      List<String> refusals =
          UnsupportedFeatures.refusals(file).stream().map(Diagnostic::detail).toList();
      assertThat(refusals)
          .as("%s", sample)
          .noneMatch(Pattern.compile("vault|identity|secret").asPredicate());
      if (refusals.isEmpty()) {
        var submit = new Command.Submit(file.job());
        assertThat(
                Planner.plan(null, submit, world.fleet(), world.context(), Map::of)
                    .plan()
                    .diff()
                    .changes())
            .as("%s", sample)
            .isNotEmpty();
        planned++;
      } else if (refusals.stream().noneMatch(LEFT_OUT.asPredicate())) {
        refusedForMore.put(sample.toString(), refusals.getFirst());
      }
    }

    assertThat(refusedForMore).isEmpty();
    assertThat(100 * planned / valid.size()).isGreaterThanOrEqualTo(90);
    assertThat(
            Files.readString(Path.of("../docs/reference/nomad-differences.md")).replace('\n', ' '))
        .contains(
            "Of the other %d, it plans %d (%d%%)"
                .formatted(valid.size(), planned, 100 * planned / valid.size()));
  }
}
