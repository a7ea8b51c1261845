package dev.steppe.agent.driver.docker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steppe.agent.driver.TaskFolders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MountSourcesTest {
  @TempDir Path root;
  private TaskFolders folders;

  @BeforeEach
  void layOut() throws IOException {
    folders = new TaskFolders(root, "t");
    Files.createDirectories(folders.logs());
    Files.createSymbolicLink(
        Files.createDirectories(folders.local()).resolve("link"), Path.of("../../alloc/logs"));
  }

  @ParameterizedTest
  @CsvSource({
    "..,''",
    "../alloc,alloc",
    "../alloc/logs,alloc/logs",
    "../alloc/logs/t.stdout.0,alloc/logs/t.stdout.0",
    "local/link,alloc/logs"
  })
  void theLogsAreMountedOnlyReadOnly(String written, String found) throws Exception {
    var sources = new MountSources(folders, false);

    assertThat(sources.find("volumes", written, true)).isEqualTo(root.resolve(found).toString());
    assertThatThrownBy(() -> sources.find("volumes", written, false))
        .hasMessage(
            "\"%s\" leads to the allocation's logs, so it can only be mounted read-only", written);
    assertThat(new MountSources(folders, true).find("volumes", written, false))
        .isEqualTo(folders.home().resolve(written).normalize().toString());
  }

  @ParameterizedTest
  @CsvSource({".,t", "local/conf,t/local/conf", "../alloc/data,alloc/data"})
  void theRestOfTheAllocationIsWritable(String written, String found) throws Exception {
    assertThat(new MountSources(folders, false).find("volumes", written, false))
        .isEqualTo(root.resolve(found).toString());
  }
}
