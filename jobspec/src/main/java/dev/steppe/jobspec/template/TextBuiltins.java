package dev.steppe.jobspec.template;

import static org.apache.commons.lang3.Strings.CS;

import com.google.re2j.PatternSyntaxException;
import dev.steppe.jobspec.text.GoStrings;
import dev.steppe.jobspec.text.MeteredRegex;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Functions on text. The text comes last, so that it can be piped in. */
final class TextBuiltins {
  private static final Pattern WORD_START = Pattern.compile("(?<![\\p{L}_]|\\p{L}['.:])\\p{L}");

  private TextBuiltins() {}

  static List<Builtin> all() {
    return List.of(
        Builtin.onText("toLower", text -> GoStrings.map(text, Character::toLowerCase)),
        Builtin.onText("toUpper", text -> GoStrings.map(text, Character::toUpperCase)),
        Builtin.onText(
            "toTitle",
            text ->
                WORD_START
                    .matcher(text)
                    .replaceAll(first -> GoStrings.map(first.group(), Character::toTitleCase))),
        Builtin.of("trim", 2, TextBuiltins::trim),
        Builtin.onText("trimSpace", String::strip),
        Builtin.of("trimPrefix", 2, call -> CS.removeStart(call.text(1), call.text(0))),
        Builtin.of("trimSuffix", 2, call -> CS.removeEnd(call.text(1), call.text(0))),
        Builtin.of("replaceAll", 3, TextBuiltins::replaceAll),
        Builtin.of("regexMatch", 2, call -> regex(call, 0).isFoundIn(call.text(1))),
        Builtin.of("regexReplaceAll", 3, call -> regexReplace(call, call.text(2), call.text(1))),
        Builtin.of("indent", 2, TextBuiltins::indent),
        Builtin.of("join", 2, call -> join(call, call.text(0), call.list(1))),
        Builtin.of("split", 2, call -> splitTrimmed(call, call.text(1), call.text(0))),
        Builtin.of("splitToMap", 3, TextBuiltins::splitToMap));
  }

  static String join(Call call, String separator, List<?> items) {
    Output out = call.output();
    for (int i = 0; i < items.size(); i++) {
      out.add(i == 0 ? "" : separator).add(call.print(items.get(i)));
    }
    return out.toString();
  }

  /** An empty separator cuts between all characters. */
  static List<String> split(Call call, String text, String separator) {

    call.budget().spendOnText((long) text.length() * (separator.length() / 8));
    return GoStrings.split(text, separator, call.budget()::spendOnItems);
  }

  static String regexReplace(Call call, String text, String replacement) {
    Output out = call.output();
    regex(call, 0).replaceAll(text, replacement, out::add);
    return out.toString();
  }

  static MeteredRegex regex(Call call, int argument) {
    try {
      return new MeteredRegex(call.text(argument), call.budget()::spend);
    } catch (PatternSyntaxException e) {
      throw new RenderException("the regular expression is not usable: " + e.getDescription());
    }
  }

  private static String trim(Call call) {
    Set<Integer> unwanted = call.text(0).codePoints().boxed().collect(Collectors.toSet());
    return GoStrings.trim(call.text(1), unwanted::contains);
  }

  private static String replaceAll(Call call) {
    String replaced = join(call, call.text(1), split(call, call.text(2), call.text(0)));
    if (!call.text(0).isEmpty()) {
      return replaced;
    }
    return call.text(1) + replaced + (replaced.isEmpty() ? "" : call.text(1));
  }

  private static String indent(Call call) {
    long spaces = call.whole(0);
    if (spaces < 0) {
      throw new RenderException("the number of spaces is negative");
    }
    Output.checkRoom(spaces);
    call.budget().spendOnText(spaces);
    String margin = " ".repeat((int) spaces);
    Output out = call.output();
    List<String> lines = split(call, call.text(1), "\n");
    for (int i = 0; i < lines.size(); i++) {
      out.add(i == 0 ? "" : "\n").add(lines.get(i).isEmpty() ? "" : margin).add(lines.get(i));
    }
    return out.toString();
  }

  private static List<String> splitTrimmed(Call call, String text, String separator) {
    return text.isBlank() ? List.of() : split(call, text.strip(), separator);
  }

  private static Dict splitToMap(Call call) {
    Dict map = Dict.of(Map.of(), "");
    for (String pair : splitTrimmed(call, call.text(2), call.text(0))) {
      List<String> parts = split(call, pair, call.text(1));
      if (parts.size() > 1) {
        map.entries()
            .put(parts.getFirst(), String.join(call.text(1), parts.subList(1, parts.size())));
      }
    }
    return map;
  }
}
