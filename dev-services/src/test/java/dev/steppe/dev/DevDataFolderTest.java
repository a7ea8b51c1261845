package dev.steppe.dev;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DevDataFolderTest {
  @TempDir Path temp;

  @Test
  void isHeldByOneRunAtATime() {
    try (var _ = DevDataFolder.open(temp)) {
      assertThatThrownBy(() -> DevDataFolder.open(temp))
          .hasMessageContaining("Another `steppe dev`");
    }
    try (var reopened = DevDataFolder.open(temp)) {
      assertThat(reopened.root().resolve("format")).hasContent("1");
    }
  }

  @Test
  void refusesAFormatItDoesNotKnowAndLeavesItAlone() throws Exception {
    Path format = Files.writeString(temp.resolve("format"), "2\n");

    assertThatThrownBy(() -> DevDataFolder.open(temp)).hasMessageContaining("not in data format 1");
    assertThat(format).hasContent("2");
  }

  @Test
  void refusesAFile() throws Exception {
    Path file = Files.createFile(temp.resolve("notes"));

    assertThatThrownBy(() -> DevDataFolder.open(file)).hasMessageEndingWith("is a file.");
  }
}
