package dev.steppe.agent.driver.process;

import static java.util.stream.Collectors.joining;

import dev.steppe.agent.concurrent.Timeouts;
import dev.steppe.agent.driver.StartException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * A pseudo-terminal, which Java cannot open itself: util-linux's {@code script} holds it.
 *
 * @param nameFile where the name of its device is written once it is open
 */
record Terminal(String script, Path nameFile) {
  private static final Duration OPENING = Duration.ofSeconds(5);

  static Terminal in(Path records) throws StartException, IOException {
    return new Terminal(
        HostTools.require("script", "A terminal"),
        Files.createDirectories(records).resolve("terminal-" + UUID.randomUUID()));
  }

  /** The command that runs these words on the terminal. */
  List<String> around(List<String> words) {
    String line =
        "tty >%s; exec %s"
            .formatted(
                quote(nameFile.toString()),
                words.stream().map(Terminal::quote).collect(joining(" ")));
    return List.of(script, "--quiet", "--return", "--command", line, "/dev/null");
  }

  void resize(int rows, int columns) throws IOException, InterruptedException {
    Timeouts.poll(OPENING, () -> device().isPresent());
    Optional<String> device = device();
    if (device.isPresent()) {
      Optional<String> _ =
          HostTools.output(
              List.of("stty", "-F", device.get(), "rows", "" + rows, "cols", "" + columns));
    }
  }

  private Optional<String> device() {
    return SmallFile.read(nameFile).filter(text -> text.matches("/dev/\\S+\n")).map(String::strip);
  }

  private static String quote(String word) {
    return "'" + word.replace("'", "'\\''") + "'";
  }
}
