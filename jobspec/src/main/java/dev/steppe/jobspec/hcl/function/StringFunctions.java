package dev.steppe.jobspec.hcl.function;

import static dev.steppe.jobspec.hcl.function.FunctionDefinition.ANY_NUMBER;
import static dev.steppe.jobspec.hcl.function.FunctionDefinition.define;
import static dev.steppe.jobspec.hcl.function.FunctionDefinition.text;

import dev.steppe.jobspec.hcl.value.EvaluationBudget;
import dev.steppe.jobspec.hcl.value.TextBuilder;
import dev.steppe.jobspec.hcl.value.Value;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;

/** Functions of strings. */
final class StringFunctions {
  /** At worst, a search compares each character of the text with each of what it looks for. */
  private static final int COMPARISONS_PER_STEP = 256;

  private StringFunctions() {}

  static List<FunctionDefinition> all() {
    return List.of(
        text("chomp", text -> text.substring(0, keptEnd(text, c -> c == '\n' || c == '\r'))),
        define("indent", 2, StringFunctions::indent),
        define("join", 2, ANY_NUMBER, StringFunctions::join),
        text("lower", text -> mapEach(text, Character::toLowerCase)),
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
        text("trimprefix", 2, StringFunctions::trimPrefix),
        text("trimspace", text -> trim(text, StringFunctions::isSpace)),
        text("trimsuffix", 2, StringFunctions::trimSuffix),
        text("upper", text -> mapEach(text, Character::toUpperCase)));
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

  private static List<String> split(String text, String separator, EvaluationBudget budget) {
    List<String> parts = new ArrayList<>();
    if (separator.isEmpty()) {
      budget.spend(2L * text.length());
      text.codePoints().forEach(c -> parts.add(Character.toString(c)));
      return parts;
    }
    budget.spend((long) text.length() * separator.length() / COMPARISONS_PER_STEP);
    int start = 0;
    for (int end = text.indexOf(separator); end >= 0; end = text.indexOf(separator, start)) {
      budget.spend(2);
      parts.add(text.substring(start, end));
      start = end + separator.length();
    }
    parts.add(text.substring(start));
    return parts;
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
    return trim(in.string(0), unwanted::get);
  }

  private static String trimPrefix(Arguments in) {
    String text = in.string(0);
    return text.startsWith(in.string(1)) ? text.substring(in.string(1).length()) : text;
  }

  private static String trimSuffix(Arguments in) {
    String text = in.string(0);
    return text.endsWith(in.string(1))
        ? text.substring(0, text.length() - in.string(1).length())
        : text;
  }

  private static String trim(String text, IntPredicate unwanted) {
    int end = keptEnd(text, unwanted);
    int start = 0;
    while (start < end && unwanted.test(text.codePointAt(start))) {
      start += Character.charCount(text.codePointAt(start));
    }
    return text.substring(start, end);
  }

  private static int keptEnd(String text, IntPredicate unwanted) {
    int end = text.length();
    while (end > 0 && unwanted.test(text.codePointBefore(end))) {
      end -= Character.charCount(text.codePointBefore(end));
    }
    return end;
  }

  private static boolean isSpace(int c) {
    return (c >= '\t' && c <= '\r') || c == 0x85 || Character.isSpaceChar(c);
  }

  // Letter by letter, as Nomad does: String.toUpperCase would turn ß into SS.
  private static String mapEach(String text, IntUnaryOperator mapping) {
    var out = new StringBuilder(text.length());
    text.codePoints().forEach(c -> out.appendCodePoint(mapping.applyAsInt(c)));
    return out.toString();
  }
}
