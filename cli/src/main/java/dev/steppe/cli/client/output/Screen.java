package dev.steppe.cli.client.output;

import dev.steppe.jobspec.text.Hints;
import dev.steppe.wire.json.WireJson;
import java.io.Console;
import java.io.PrintWriter;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/** Where a command prints. Users' text reaches it as text, never as a terminal's control codes. */
public final class Screen {
  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\\n\\t]]");
  private static final int SHORT_ID = 8;

  private final PrintWriter out;
  private final PrintWriter err;
  private final boolean colour;
  private final boolean terminal;
  private final boolean verbose;
  private final HintFlags hints;
  private List<List<Object>> progress = List.of();

  public Screen(
      PrintWriter out,
      PrintWriter err,
      boolean colour,
      boolean terminal,
      boolean verbose,
      HintFlags hints) {
    this.hints = hints;
    this.out = out;
    this.err = err;
    this.colour = colour;
    this.terminal = terminal;
    this.verbose = verbose;
  }

  @SuppressWarnings("SystemConsoleNull") // Null again since JDK 25, when there is no terminal.
  public static boolean onTerminal() {
    Console console = System.console();
    return console != null && console.isTerminal() && !"dumb".equals(System.getenv("TERM"));
  }

  /** The text with a replacement mark for each control code. */
  public static String printable(String text) {
    return CONTROL.matcher(text).replaceAll("\uFFFD");
  }

  /** The servers' address, without any user and password in it. */
  public String cluster() {
    return hints.address().replaceAll("//[^/]*@", "//");
  }

  /** For progress, while standard output is kept for a document. */
  public Screen onStandardError() {
    return new Screen(err, err, false, false, verbose, hints);
  }

  public boolean verbose() {
    return verbose;
  }

  /** Prints the parts, each a {@link Span} or plain, as one line. */
  public void line(Object... parts) {
    progress = List.of();
    out.println(render(List.of(parts)));
  }

  public void heading(String text) {
    line();
    line(Span.heading(text));
  }

  public void warn(String text) {
    err.println(render(List.of(Span.notable("Warning: " + text))));
  }

  /** For the person, and so kept out of what a script reads. */
  public void note(String text) {
    err.println(printable(text));
  }

  /** Prints a document that the user asked for, unaltered. */
  public void document(String text) {
    out.print(text.endsWith("\n") ? text : text + "\n");
    out.flush();
  }

  public void json(Object value) {
    document(WireJson.client().writerWithDefaultPrettyPrinter().writeValueAsString(value));
  }

  /** Shows how things stand: in place on a terminal, and elsewhere as the lines that changed. */
  public void progress(List<List<Object>> lines) {
    if (lines.equals(progress)) {
      return;
    }
    if (terminal) {
      // Without wrapping, so that a line is one row and the next redraw lands on it.
      out.print("\033[A".repeat(progress.size()) + "\033[J\033[?7l");
      lines.forEach(line -> out.println(render(line)));
      out.print("\033[?7h");
      out.flush();
    } else {
      lines.stream()
          .filter(line -> !progress.contains(line))
          .forEach(line -> out.println(render(line)));
    }
    progress = List.copyOf(lines);
  }

  /** Asks on the terminal. False where there is none. */
  public boolean confirms(String question) {
    return terminal
        && Objects.toString(
                Objects.requireNonNull(System.console()).readLine("%s [y/N] ", question), "")
            .strip()
            .matches("(?i)y|yes");
  }

  /** A command to suggest, about something in that namespace, or with "" in none. */
  public String command(String namespace, String command, String... arguments) {
    return Hints.command(command, hints.toReach(namespace), arguments);
  }

  public String id(String id) {
    return verbose || id.length() <= SHORT_ID ? id : id.substring(0, SHORT_ID);
  }

  private String render(List<?> parts) {
    var line = new StringBuilder();
    for (Object part : parts) {
      Span span = Span.of(part);
      String text = printable(span.text());
      boolean plain = !colour || span.style().isEmpty() || text.isEmpty();
      line.append(plain ? text : "\033[" + span.style() + "m" + text + "\033[0m");
    }
    return line.toString();
  }
}
