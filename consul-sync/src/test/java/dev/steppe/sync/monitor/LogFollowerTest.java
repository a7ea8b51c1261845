package dev.steppe.sync.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

class LogFollowerTest {
  private final org.slf4j.Logger ours = LoggerFactory.getLogger("dev.steppe.Followed");

  @Test
  void hearsSteppesOwnLinesBelowTheLevelOfTheLog() throws IOException {
    assertThat(heard("debug", () -> ours.debug("Placed {}", "web")))
        .containsPattern("Z \\[DEBUG] Followed: Placed web\n");
    assertThat(heard("info", () -> ours.debug("Placed {}", "web"))).doesNotContain("Placed web");
    assertThat(ours.isDebugEnabled()).isFalse();
  }

  @Test
  void passesOnNoSecret() throws IOException {
    String heard =
        heard(
            "trace",
            () -> {
              ours.debug("Cannot fetch {}", "https://user:hunter2@example.com/a");
              ours.debug("Sent token=hunter2", new IllegalStateException("row (hunter2)"));
              LoggerFactory.getLogger("org.library.Wire").debug("body hunter2");
            });

    assertThat(heard)
        .contains("Cannot fetch", "(java.lang.IllegalStateException)")
        .doesNotContain("hunter2");
  }

  @Test
  void aSlowReaderLosesLinesAndIsTold() throws IOException {
    assertThat(heard("debug", () -> IntStream.range(0, 600).forEach(i -> ours.debug("Line {}", i))))
        .contains("Line 0\n", "Dropped")
        .doesNotContain("Line 599");
  }

  @Test
  void aSilentPlainStreamWritesNowAndThenSoThatAReaderWhoLeftIsNoticed() throws IOException {
    var out = new ByteArrayOutputStream();
    try (var follower = new LogFollower("error", false, true)) {
      for (int beat = 0; beat < 300; beat++) {
        follower.writeTo(out);
      }
    }
    assertThat(out.toString(UTF_8)).endsWith("\n");
  }

  private static String heard(String level, Runnable logging) throws IOException {
    var out = new ByteArrayOutputStream();
    try (var follower = new LogFollower(level, false, true)) {
      logging.run();
      follower.writeTo(out);
    }
    return out.toString(UTF_8);
  }
}
