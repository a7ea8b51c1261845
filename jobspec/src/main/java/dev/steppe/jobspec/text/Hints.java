package dev.steppe.jobspec.text;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes a {@code steppe} command for a message, so that it works when pasted into a shell. */
public final class Hints {
  private static final Pattern NEEDS_NO_QUOTES = Pattern.compile("[\\w@%+=:,./-]+");

  private Hints() {}

  /** {@code command} is its fixed words, such as {@code alloc logs -stderr}. */
  public static String command(String command, List<String> flags, String... arguments) {
    Stream<String> end =
        Stream.of(arguments).anyMatch(argument -> argument.startsWith("-"))
            ? Stream.of("--")
            : Stream.empty();
    return Stream.of(flags.stream(), end, Stream.of(arguments))
        .flatMap(words -> words)
        .map(word -> " " + quoted(word))
        .collect(Collectors.joining("", "steppe " + command, ""));
  }

  /** A command about something in a namespace. */
  public static String in(String namespace, String command, String... arguments) {
    return command(
        command,
        namespace.equals("default") ? List.of() : List.of("-namespace=" + namespace),
        arguments);
  }

  private static String quoted(String word) {
    return NEEDS_NO_QUOTES.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
