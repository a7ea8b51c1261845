package dev.steppe.jobspec.hcl.function;

import static dev.steppe.jobspec.hcl.function.FunctionDefinition.ANY_NUMBER;
import static dev.steppe.jobspec.hcl.function.FunctionDefinition.define;

import dev.steppe.jobspec.hcl.value.EvaluationBudget;
import dev.steppe.jobspec.hcl.value.TextBuilder;
import dev.steppe.jobspec.hcl.value.Value;
import dev.steppe.jobspec.hcl.value.ValueException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** {@code format} and {@code formatlist}. */
final class Format {
  private static final Pattern VERB =
      Pattern.compile(
          "%([-+# 0]{0,8})([1-9]\\d*+)?(?:\\.(\\d*+))?(?:\\[([1-9]\\d*+)\\])?([a-zA-Z%])");
  private static final int MAX_WIDTH = 10_000;

  /** There is one more of these than of verbs: the text around and between them. */
  private final List<String> texts = new ArrayList<>();

  private final List<Verb> verbs = new ArrayList<>();
  private final EvaluationBudget budget;

  static List<FunctionDefinition> all() {
    return List.of(
        define("format", 1, ANY_NUMBER, in -> new Format(in).write(in.from(1, in::get))),
        define("formatlist", 1, ANY_NUMBER, Format::formatList));
  }

  private Format(Arguments in) {
    budget = in.budget();
    String format = in.string(0);
    Matcher found = VERB.matcher(format);
    var text = new StringBuilder();
    int copied = 0;
    for (int at = format.indexOf('%'); at >= 0; at = format.indexOf('%', copied)) {
      budget.spend(4);
      if (!found.region(at, format.length()).lookingAt()) {
        throw new ArgumentException(
            0, "the % at position " + at + " starts no verb (for a percent sign, write %%)");
      }
      text.append(format, copied, at);
      copied = found.end();
      if (found.group(5).equals("%")) {
        text.append('%');
      } else {
        texts.add(text.toString());
        text.setLength(0);
        verbs.add(verb(found));
      }
    }
    texts.add(text.append(format, copied, format.length()).toString());
    int used = verbs.stream().mapToInt(verb -> verb.argument() + 1).max().orElse(0);
    if (used != in.size() - 1) {
      throw new ValueException(
          "the number of values is " + (in.size() - 1) + ", but the format uses " + used);
    }
  }

  private Verb verb(Matcher found) {
    int next = verbs.isEmpty() ? 0 : verbs.getLast().argument() + 1;
    int argument = found.group(4) == null ? next : number(found.group(4)) - 1;
    return new Verb(
        found.group(1),
        number(found.group(2)),
        number(found.group(3)),
        argument,
        found.group(5).charAt(0));
  }

  private static int number(@Nullable String digits) {
    if (digits == null) {
      return Verb.UNSET;
    }
    if (digits.length() > 8 || Integer.parseInt("0" + digits) > MAX_WIDTH) {
      throw new ArgumentException(
          0, "a width, a precision or an index may be at most " + MAX_WIDTH);
    }
    return Integer.parseInt("0" + digits);
  }

  private Value write(List<Value> values) {
    var out = new TextBuilder().add(texts.getFirst());
    for (int i = 0; i < verbs.size(); i++) {
      Verb verb = verbs.get(i);
      try {
        out.add(verb.write(values.get(verb.argument()), budget)).add(texts.get(i + 1));
      } catch (ValueException e) {
        throw new ArgumentException(verb.argument() + 1, String.valueOf(e.getMessage()));
      }
    }
    return out.toValue();
  }

  private static Value formatList(Arguments in) {
    var format = new Format(in);
    List<Value> values = in.from(1, in::get);
    List<Integer> lengths =
        values.stream()
            .filter(Value.Seq.class::isInstance)
            .map(value -> ((Value.Seq) value).items().size())
            .distinct()
            .toList();
    if (lengths.size() > 1) {
      throw new ValueException("all the lists must have the same length");
    }
    List<Value> results = new ArrayList<>();
    while (results.size() < (lengths.isEmpty() ? 1 : lengths.getFirst())) {
      in.budget().spend(values.size());
      List<Value> row =
          values.stream()
              .map(
                  value -> value instanceof Value.Seq seq ? seq.items().get(results.size()) : value)
              .toList();
      results.add(in.budget().spendOn(format.write(row)));
    }
    return CollectionFunctions.list(results);
  }
}
