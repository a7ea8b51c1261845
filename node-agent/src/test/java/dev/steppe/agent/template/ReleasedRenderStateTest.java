package dev.steppe.agent.template;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.agent.storage.Disk;
import dev.steppe.testing.JsonLosses;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.json.JsonMapper;

class ReleasedRenderStateTest {
  private static final Path ALLOCATIONS =
      Path.of("src/test/resources/upgrade/data-folder/state/allocations");

  /** An agent that lost it would take every template for changed, and restart the task. */
  @Test
  void whatAReleaseRenderedIsRemembered(@TempDir Path records) throws Exception {
    Path released = Disk.list(ALLOCATIONS).getFirst().resolve("task-server/templates.json");
    Path copy = Files.copy(released, records.resolve("templates.json"));

    RenderState.load(copy, Instant.EPOCH, true).save();

    JsonMapper json = JsonMapper.shared();
    assertThat(JsonLosses.between(json.readTree(released), json.readTree(copy))).isEmpty();
  }
}
