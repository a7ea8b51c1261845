package dev.steppe.jobspec.hcl.value;

import dev.steppe.jobspec.hcl.source.LimitExceededException;

/**
 * The work that one document may cause. It is counted, not timed, so that a file is accepted or
 * refused alike on every machine. A step is about the cost of evaluating or copying one value.
 */
public final class EvaluationBudget {
  public static final int MAX_STRING = 4 * 1024 * 1024;
  private static final int MAX_DEPTH = 64;
  private static final long MAX_STEPS = 1_000_000;
  private static final long MAX_CHARACTERS = 16 * 1024 * 1024;

  private long steps;
  private long characters;

  public void spend(long count) {
    if (count > MAX_STEPS - steps) {
      throw new LimitExceededException(
          "Too much work",
          "The expressions of a file may take at most 1,000,000 steps. Use smaller collections or fewer nested loops.");
    }
    steps += count;
  }

  /** Counts a string that is read or made. */
  public void spendText(long length) {
    checkString(length);
    characters += length;
    if (characters > MAX_CHARACTERS) {
      throw new LimitExceededException(
          "Too much text",
          "The expressions of a file may read and make at most 16 MiB of text in all.");
    }
  }

  /** Counts all of a value, each shared part as often as it appears, and returns it. */
  public <T extends Value> T spendOn(T value) {
    walk(value, 0);
    return value;
  }

  /** Refuses a string before it is made. */
  public static void checkString(long length) {
    if (length > MAX_STRING) {
      throw new LimitExceededException("String too long", "A string may hold at most 4 MiB.");
    }
  }

  /** Refuses a value that lies inside too many others. */
  public static void checkDepth(int depth) {
    if (depth > MAX_DEPTH) {
      throw new LimitExceededException(
          "Nesting too deep", "Values may be nested at most " + MAX_DEPTH + " levels deep.");
    }
  }

  private void walk(Value value, int depth) {
    checkDepth(depth);
    spend(1);
    switch (value) {
      case Value.Null _, Value.Bool _ -> {}
      case Value.Num number -> spend(Numbers.weight(number.value()));
      case Value.Str(String text) -> spendText(text.length());
      case Value.Seq seq -> {
        for (Value item : seq.items()) {
          walk(item, depth + 1);
        }
      }
      case Value.Obj obj -> {
        spend(2L + obj.fields().size());
        for (var field : obj.fields().entrySet()) {
          spendText(field.getKey().length());
          walk(field.getValue(), depth + 1);
        }
      }
    }
  }
}
