package dev.steppe.cli.client.output;

/** Text in one tone. */
public record Span(Tone tone, String text) {

  public static Span status(String status) {
    return new Span(Tone.ofStatus(status), status);
  }

  /** A span stays as it is; anything else becomes plain text. */
  public static Span of(Object value) {
    return value instanceof Span span ? span : new Span(Tone.PLAIN, value.toString());
  }
}
