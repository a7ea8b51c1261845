package dev.steppe.jobspec.hcl.function;

import static dev.steppe.jobspec.hcl.function.FunctionDefinition.ANY_NUMBER;
import static dev.steppe.jobspec.hcl.function.FunctionDefinition.define;
import static dev.steppe.jobspec.hcl.function.FunctionDefinition.text;
import static org.apache.commons.lang3.Strings.CS;

import com.google.re2j.PatternSyntaxException;
import dev.steppe.jobspec.hcl.value.EvaluationBudget;
import dev.steppe.jobspec.hcl.value.TextBuilder;
import dev.steppe.jobspec.hcl.value.Value;
import dev.steppe.jobspec.text.GoStrings;
import dev.steppe.jobspec.text.MeteredRegex;
import java.util.BitSet;
import java.util.List;

/** Functions of strings. */
final class StringFunctions {
  /** At worst, a search compares each character of the text with each of what it looks for. */
  private static final int COMPARISONS_PER_STEP = 256;

  private StringFunctions() {}

  static List<FunctionDefinition> all() {
    return List.of(
        text("chomp", text -> GoStrings.trimEnd(text, c -> c == '\n' || c == '\r')),
        define("indent", 2, StringFunctions::indent),
        define("join", 2, ANY_NUMBER, StringFunctions::join),
        text("lower", text -> GoStrings.map(text, Character::toLowerCase)),
        define("regex_replace", 3, StringFunctions::regexReplace),
        define("replace", 3, StringFunctions::replace),
        define(
            "split",
            2,
            in -> CollectionFunctions.strings(split(in.string(1), in.string(0), in.budget()))),
        define("strlen", 1, in -> Value.of(Graphemes.count(in.string(0), in.budget()))),
        text("strrev", 1, StringFunctions::reverse),
        text("substr", 3, StringFunctions::substring),
        text("title", StringFunctions::title),
        text("trim", 2, StringFunctions::trimCharacters),
        text("trimprefix", 2, in -> CS.removeStart(in.string(0), in.string(1))),
        text("trimspace", text -> GoStrings.trim(text, StringFunctions::isSpace)),
        text("trimsuffix", 2, in -> CS.removeEnd(in.string(0), in.string(1))),
        text("upper", text -> GoStrings.map(text, Character::toUpperCase)));
  }

  static String reverse(Arguments in) {
    return String.join("", Graphemes.split(in.string(0), in.budget()).reversed());
  }

  private static Value indent(Arguments in) {
    int width = in.integer(0, 0, EvaluationBudget.MAX_STRING);
    in.budget().spendText(width);
    return join("\n" + " ".repeat(width), split(in.string(1), "\n", in.budget()));
  }

  private static Value join(Arguments in) {
    return join(in.string(0), in.from(1, in::strings).stream().flatMap(List::stream).toList());
  }

  private static Value join(String separator, List<String> parts) {
    var text = new TextBuilder();
    for (int i = 0; i < parts.size(); i++) {
      text.add(i == 0 ? "" : separator).add(parts.get(i));
    }
    return text.toValue();
  }

  private static Value replace(Arguments in) {
    List<String> parts = split(in.string(0), in.string(1), in.budget());
    if (in.string(1).isEmpty()) {
      parts.addFirst("");
      parts.addLast("");
    }
    return join(in.string(2), parts);
  }

  private static Value regexReplace(Arguments in) {
    String text = in.string(0);
    var out = new TextBuilder();
    try {
      new MeteredRegex(in.string(1), in.budget()::spend).replaceAll(text, in.string(2), out::add);
    } catch (PatternSyntaxException e) {
      throw new ArgumentException(1, "the regular expression is not usable: " + e.getDescription());
    }
    return out.toValue();
  }

  private static List<String> split(String text, String separator, EvaluationBudget budget) {
    budget.spend((long) text.length() * separator.length() / COMPARISONS_PER_STEP);
    return GoStrings.split(text, separator, cuts -> budget.spend(2 * cuts));
  }

  private static String substring(Arguments in) {
    String text = in.string(0);
    long offset = in.integer(1);
    int length = in.integer(2);
    long from = offset < 0 ? Math.max(0, offset + Graphemes.count(text, in.budget())) : offset;
    return Graphemes.slice(text, from, length < 0 ? Long.MAX_VALUE : from + length, in.budget());
  }

  private static String title(String text) {
    var out = new StringBuilder(text.length());
    boolean startsWord = true;
    for (int i = 0; i < text.length(); ) {
      int c = text.codePointAt(i);
      out.appendCodePoint(startsWord ? Character.toTitleCase(c) : c);
      startsWord = c < 0x80 ? !Character.isLetterOrDigit(c) && c != '_' : isSpace(c);
      i += Character.charCount(c);
    }
    return out.toString();
  }

  private static String trimCharacters(Arguments in) {
    var unwanted = new BitSet();
    in.string(1).codePoints().forEach(unwanted::set);
    in.budget().spend(unwanted.size() / 4096);
    return GoStrings.trim(in.string(0), unwanted::get);
  }

  private static boolean isSpace(int c) {
    return (c >= '\t' && c <= '\r') || c == 0x85 || Character.isSpaceChar(c);
  }
}
