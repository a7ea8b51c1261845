package dev.steppe.jobspec.template;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One directive of Go's {@code printf}. A precision below zero stands for none. */
record Printf(String flags, int width, int precision, char verb) {
  private static final Pattern DIRECTIVE =
      Pattern.compile(
          "%([-+# 0]{0,5})(\\d{1,6})?(?:\\.(\\d{0,3}))?(?:\\[([1-9]\\d{0,3})])?(.)?",
          Pattern.DOTALL);
  private static final int USUAL_PRECISION = 6;

  /** As in Go, a mistake is written into the result. */
  static String format(Call call) {
    String format = call.text(0);
    Output out = call.output();
    int copied = 0;
    int next = 1;
    boolean numbered = false;
    for (Matcher found = DIRECTIVE.matcher(format); found.find(); copied = found.end()) {
      out.add(format.substring(copied, found.start()));
      numbered |= found.group(4) != null;
      next = found.group(4) == null ? next : Integer.parseInt(found.group(4));
      String verb = found.group(5);
      if (verb == null || verb.equals("%")) {
        out.add(verb == null ? "%!(NOVERB)" : "%");
      } else if (next >= call.count()) {
        out.add("%!" + verb + "(MISSING)");
      } else {
        out.add(of(found).apply(call.get(next++), call));
      }
    }
    out.add(format.substring(copied));
    if (!numbered && next < call.count()) {
      for (int i = next; i < call.count(); i++) {
        out.add(i == next ? "%!(EXTRA " : ", ").add(typed(call.get(i), call));
      }
      out.add(")");
    }
    return out.toString();
  }

  private static Printf of(Matcher found) {
    return new Printf(
        found.group(1),
        found.group(2) == null ? 0 : Integer.parseInt(found.group(2)),
        found.group(3) == null ? -1 : Integer.parseInt("0" + found.group(3)),
        found.group(5).charAt(0));
  }

  private String apply(Object value, Call call) {
    call.budget().spend(5L + Math.max(0, precision));
    if (verb == '*' || verb == 'T' || (verb == 'v' && flags.contains("#"))) {
      throw new RenderException("%*, %T and %#v are not supported");
    }
    if (value instanceof List<?> list) {
      Stream<String> items = list.stream().map(item -> apply(item, call));
      return GoValues.joined("[", items, "]", call.budget());
    }
    Optional<String> text =
        switch (GoValues.plain(value)) {
          case String string -> text(string);
          case Long number -> whole(number);
          case Double number when Double.isFinite(number) -> fraction(number);
          case Boolean truth when verb == 't' -> Optional.of(truth.toString());
          case Dict _ when verb == 's' -> Optional.of(call.print(value));
          default -> verb == 'v' ? Optional.of(call.print(value)) : Optional.empty();
        };
    return text.map(found -> padded(found, value instanceof Number))
        .orElseGet(() -> "%!" + verb + "(" + typed(value, call) + ")");
  }

  private Optional<String> text(String whole) {
    String text =
        precision >= 0 && precision < whole.codePointCount(0, whole.length())
            ? whole.substring(0, whole.offsetByCodePoints(0, precision))
            : whole;
    return Optional.ofNullable(
        switch (verb) {
          case 's', 'v' -> text;
          case 'q' -> Literals.quote(text);
          case 'x', 'X' -> cased(HexFormat.of().formatHex(Bytes.of(text)));
          default -> null;
        });
  }

  private Optional<String> whole(long number) {
    if (verb == 'c') {
      boolean valid = number >= 0 && number <= Character.MAX_CODE_POINT;
      return Optional.of(valid ? Character.toString((int) number) : "\uFFFD");
    }
    int radix = Map.of('d', 10, 'v', 10, 'x', 16, 'X', 16, 'o', 8, 'b', 2).getOrDefault(verb, 0);
    if (radix == 0) {
      return Optional.empty();
    }
    String digits = BigInteger.valueOf(number).abs().toString(radix);
    String prefix = !flags.contains("#") || radix == 10 ? "" : radix == 8 ? "0" : "0" + verb;
    String zeros = "0".repeat(Math.max(0, precision - digits.length()));
    return Optional.of(sign(number < 0) + prefix + zeros + cased(digits));
  }

  private Optional<String> fraction(double number) {
    var exact = new BigDecimal(Math.abs(number));
    int places = precision < 0 ? USUAL_PRECISION : precision;
    String digits =
        switch (verb) {
          case 'f', 'F' -> exact.setScale(places, RoundingMode.HALF_EVEN).toPlainString();
          case 'e', 'E' ->
              String.format(Locale.ROOT, "%." + places + "e", rounded(exact, places + 1));
          case 'g', 'G', 'v' ->
              precision < 0
                  ? GoValues.shortest(Math.abs(number), GoValues.EXPONENT_FROM)
                  : GoValues.shortest(rounded(exact, places).doubleValue(), Math.max(1, places));
          default -> null;
        };
    return Optional.ofNullable(digits).map(text -> sign(number < 0) + cased(text));
  }

  private static BigDecimal rounded(BigDecimal number, int digits) {
    return number.round(new MathContext(Math.max(1, digits), RoundingMode.HALF_EVEN));
  }

  private String sign(boolean negative) {
    return negative
        ? "-"
        : flags.contains("+") && verb != 'v' ? "+" : flags.contains(" ") ? " " : "";
  }

  private String cased(String text) {
    return Character.isUpperCase(verb) ? text.toUpperCase(Locale.ROOT) : text;
  }

  private String padded(String text, boolean number) {
    int missing = Math.max(0, width - text.codePointCount(0, text.length()));
    if (flags.contains("-")) {
      return text + " ".repeat(missing);
    }
    if (!flags.contains("0")) {
      return " ".repeat(missing) + text;
    }
    int signed = number && "+- ".indexOf(text.charAt(0)) >= 0 ? 1 : 0;
    return text.substring(0, signed) + "0".repeat(missing) + text.substring(signed);
  }

  private static String typed(Object value, Call call) {
    return value instanceof Nil ? "<nil>" : GoValues.typeOf(value) + "=" + call.print(value);
  }
}
