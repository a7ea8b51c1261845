package dev.steppe.cli.client.alloc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The user's terminal, set by {@code stty} to pass every key on as it is typed. */
final class LocalTerminal implements AutoCloseable {
  static final LocalTerminal NONE = new LocalTerminal(Optional.empty());

  interface SizeListener {
    void resize(int rows, int columns);
  }

  private final Optional<String> settings;
  private String size = "";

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
      poll(listener);
      var _ =
          Executors.newSingleThreadScheduledExecutor(Thread.ofPlatform().daemon().factory())
              .scheduleWithFixedDelay(() -> poll(listener), 1, 1, TimeUnit.SECONDS);
    }
  }

  @Override
  public void close() {
    Optional<String> _ = settings.flatMap(LocalTerminal::stty);
  }

  private void poll(SizeListener listener) {
    String now = stty("size").filter(text -> text.matches("\\d+ \\d+")).orElse(size);
    if (!now.equals(size)) {
      size = now;
      String[] sides = now.split(" ", 2);
      listener.resize(Integer.parseInt(sides[0]), Integer.parseInt(sides[1]));
    }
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
