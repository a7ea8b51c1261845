package dev.steppe.jobspec.hcl.value;

/** Builds a string, and refuses to grow past the longest one allowed. */
public final class TextBuilder {
  private final StringBuilder text = new StringBuilder();

  public TextBuilder add(String more) {
    EvaluationBudget.checkString((long) text.length() + more.length());
    text.append(more);
    return this;
  }

  public TextBuilder addCodePoint(int codePoint) {
    EvaluationBudget.checkString(text.length() + 1L);
    text.appendCodePoint(codePoint);
    return this;
  }

  public int length() {
    return text.length();
  }

  public Value.Str toValue() {
    return Value.of(Strings.normalize(text.toString()));
  }
}
