package dev.steppe.agent.driver.docker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.steppe.agent.driver.TaskFolders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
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
    var sources = new MountSources("docker", folders, false, null);

    assertThat(sources.find("volumes", written, true)).isEqualTo(root.resolve(found).toString());
    assertThatThrownBy(() -> sources.find("volumes", written, false))
        .hasMessage(
            "\"%s\" leads to the allocation's logs, so it can only be mounted read-only", written);
    assertThat(new MountSources("docker", folders, true, null).find("volumes", written, false))
        .isEqualTo(folders.home().resolve(written).normalize().toString());
  }

  @ParameterizedTest
  @CsvSource({".,t", "local/conf,t/local/conf", "../alloc/data,alloc/data"})
  void theRestOfTheAllocationIsWritable(String written, String found) throws Exception {
    assertThat(new MountSources("docker", folders, false, null).find("volumes", written, false))
        .isEqualTo(root.resolve(found).toString());
  }

  @Test
  void anotherTasksFolderIsMountedOnlyReadOnly() throws Exception {
    var sources = new MountSources("docker", folders, false, null);

    assertThat(sources.find("volumes", "../u/local", true)).isEqualTo(root + "/u/local");
    assertThatThrownBy(() -> sources.find("volumes", "../u/local", false))
        .hasMessageContaining("another task's folder");
  }

  @Tag("sandbox")
  @Test
  void aSharedFolderThatIsSwappedAfterTheCheckIsStillTheOneMounted(@TempDir Path outside)
      throws Exception {
    assumeTrue(System.getProperty("user.name").equals("root"));
    Path data = Files.createDirectories(folders.shared().resolve("data"));
    Files.writeString(data.resolve("file"), "checked");
    Files.writeString(outside.resolve("file"), "outside");
    var pins = new PinnedSources(outside.resolve("pins"));
    try {
      String source =
          new MountSources("docker", folders, false, pins).find("volumes", "../alloc/data", false);

      Files.move(data, data.resolveSibling("moved"));
      Files.createSymbolicLink(data, outside);

      assertThat(Path.of(source, "file")).hasContent("checked");
      assertThatThrownBy(() -> pins.pin(folders.confined(), data.resolve("file")))
          .hasMessageContaining("Not a directory");
    } finally {
      pins.release();
    }
    assertThat(pins.folder()).doesNotExist();
    assertThat(data.resolveSibling("moved/file")).hasContent("checked");
  }
}
