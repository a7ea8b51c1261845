package dev.steppe.jobspec.text;

import java.util.List;
import tools.jackson.core.JacksonException;

/** Words for a JSON syntax error that are about the text, and not about the library. */
public final class JsonErrors {
  private static final List<String> LIBRARY_ADVICE =
      List.of(
          " (for ",
          " (start marker",
          " (bound as",
          ": enable `",
          " (consider enabling",
          " (not recognized",
          ", from `",
          "\n");

  private JsonErrors() {}

  /** The cause, with no place and no full stop. */
  public static String describe(JacksonException error) {
    String message = String.valueOf(error.getOriginalMessage());
    for (String advice : LIBRARY_ADVICE) {
      int start = message.indexOf(advice);
      message = start < 0 ? message : message.substring(0, start);
    }
    return message;
  }
}
