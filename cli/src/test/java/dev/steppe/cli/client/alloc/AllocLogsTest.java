package dev.steppe.cli.client.alloc;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;

class AllocLogsTest {
  private static String tail(String text, int lines) {
    return text.substring(
        text.length() - AllocLogs.lengthOfLastLines(text.getBytes(StandardCharsets.UTF_8), lines));
  }

  @Test
  void tailTakesWholeLines() {
    assertThat(tail("a\nb\nc\n", 2)).isEqualTo("b\nc\n");
    assertThat(tail("a\nb\nc", 2)).isEqualTo("b\nc");
    assertThat(tail("a\n\n", 1)).isEqualTo("\n");
    assertThat(tail("a\n", 5)).isEqualTo("a\n");
    assertThat(tail("a\n", 0)).isEmpty();
    assertThat(tail("", 3)).isEmpty();
  }
}
