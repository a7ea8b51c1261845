package dev.steppe.cli.client.alloc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;

/** The user's terminal, set by {@code stty} to pass every key on as it is typed. */
final class LocalTerminal implements AutoCloseable {
  static final LocalTerminal NONE = new LocalTerminal(Optional.empty());

  private static final Duration SIZE_POLL = Duration.ofSeconds(1);

  interface SizeListener {
    void resize(int rows, int columns);
  }

  private final Optional<String> settings;

  private LocalTerminal(Optional<String> settings) {
    this.settings = settings;
  }

  /** Does nothing if standard input is not a terminal. */
  static LocalTerminal takeOver() {
    var terminal = new LocalTerminal(stty("-g"));
    if (terminal.settings.isPresent()) {
      Runtime.getRuntime().addShutdownHook(new Thread(terminal::close));
      Optional<String> _ = stty("raw", "-echo");
    }
    return terminal;
  }

  /** Tells the size now, and whenever it has changed: Java cannot catch the signal for that. */
  void followSize(SizeListener listener) {
    if (settings.isPresent()) {
      String first = tell(listener, "");
      Thread.ofPlatform().daemon().start(() -> poll(listener, first));
    }
  }

  @Override
  public void close() {
    Optional<String> _ = settings.flatMap(LocalTerminal::stty);
  }

  private static void poll(SizeListener listener, String first) {
    try {
      for (String size = first; ; size = tell(listener, size)) {
        Thread.sleep(SIZE_POLL);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static String tell(SizeListener listener, String known) {
    String size = stty("size").filter(text -> text.matches("\\d+ \\d+")).orElse(known);
    if (!size.equals(known)) {
      String[] sides = size.split(" ", 2);
      listener.resize(Integer.parseInt(sides[0]), Integer.parseInt(sides[1]));
    }
    return size;
  }

  private static Optional<String> stty(String... arguments) {
    try {
      Process stty =
          new ProcessBuilder(Stream.concat(Stream.of("stty"), Stream.of(arguments)).toList())
              .redirectInput(ProcessBuilder.Redirect.INHERIT)
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start();
      String output = new String(stty.getInputStream().readAllBytes(), UTF_8).strip();
      return stty.onExit().join().exitValue() == 0 ? Optional.of(output) : Optional.empty();
    } catch (IOException none) {
      return Optional.empty();
    }
  }
}
