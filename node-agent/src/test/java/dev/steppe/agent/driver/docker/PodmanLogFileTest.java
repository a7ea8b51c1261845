package dev.steppe.agent.driver.docker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PodmanLogFileTest {
  @Test
  void aFileThatIsReplacedIsFirstReadToItsEnd(@TempDir Path folder) throws IOException {
    Path path = Files.writeString(folder.resolve("log"), "T stdout F a  é\nT stderr P half");
    try (var file = new PodmanLogFile(path)) {
      assertThat(rest(file)).containsExactly("out T a  é\n");

      Files.writeString(path, " written\nT stdout F \n", StandardOpenOption.APPEND);
      Files.move(
          Files.writeString(folder.resolve("new"), "T stdout F next\n"),
          path,
          StandardCopyOption.ATOMIC_MOVE);

      assertThat(rest(file)).containsExactly("err T half written", "out T \n", "out T next\n");
      assertThat(rest(file)).isEmpty();
    }
  }

  private static List<String> rest(PodmanLogFile file) throws IOException {
    List<String> messages = new ArrayList<>();
    for (Optional<Frame> next = file.next(); next.isPresent(); next = file.next()) {
      messages.add((next.get().error ? "err " : "out ") + new String(next.get().bytes, UTF_8));
    }
    return messages;
  }
}
