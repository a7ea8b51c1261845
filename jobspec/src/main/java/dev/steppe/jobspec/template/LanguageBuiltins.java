package dev.steppe.jobspec.template;

import static dev.steppe.jobspec.template.Builtin.ANY;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.function.IntPredicate;

/** The functions that are part of Go's template language. */
final class LanguageBuiltins {
  private LanguageBuiltins() {}

  static List<Builtin> all() {
    return List.of(
        // The evaluator stops these two at the first argument that decides.
        new Builtin("and", 1, ANY, call -> call.values().getLast()),
        new Builtin("or", 1, ANY, call -> call.values().getLast()),
        Builtin.of("not", 1, call -> !GoValues.isTrue(call.get(0))),
        new Builtin(
            "eq",
            2,
            ANY,
            call -> call.from(1).stream().anyMatch(other -> equal(call.get(0), other))),
        Builtin.of("ne", 2, call -> !equal(call.get(0), call.get(1))),
        ordering("lt", order -> order < 0),
        ordering("le", order -> order <= 0),
        ordering("gt", order -> order > 0),
        ordering("ge", order -> order >= 0),
        Builtin.of("len", 1, call -> (long) length(call.get(0))),
        new Builtin("index", 1, ANY, LanguageBuiltins::index),
        new Builtin("slice", 1, 3, LanguageBuiltins::slice),
        new Builtin("print", 0, ANY, LanguageBuiltins::print),
        new Builtin("println", 0, ANY, call -> TextBuiltins.join(call, " ", call.values()) + "\n"),
        new Builtin("printf", 1, ANY, Printf::format),
        new Builtin("html", 0, ANY, call -> html(print(call))),
        new Builtin("js", 0, ANY, call -> javaScript(print(call))),
        new Builtin("urlquery", 0, ANY, call -> urlQuery(print(call))),
        Builtin.of("scratch", 0, call -> call.evaluator().scratch()),
        new Builtin(
            "executeTemplate",
            1,
            2,
            call ->
                call.evaluator()
                    .execute(call.text(0), call.count() > 1 ? call.get(1) : GoValues.NIL)));
  }

  private static boolean equal(Object one, Object other) {
    if (one instanceof Nil || other instanceof Nil) {
      return one.equals(other);
    }
    return (one instanceof Boolean && other instanceof Boolean)
        ? one.equals(other)
        : compare(one, other) == 0;
  }

  private static Builtin ordering(String name, IntPredicate holds) {
    return Builtin.of(name, 2, call -> holds.test(compare(call.get(0), call.get(1))));
  }

  private static int compare(Object one, Object other) {
    if (GoValues.plain(one) instanceof String a && GoValues.plain(other) instanceof String b) {
      return a.compareTo(b);
    }
    if (one instanceof Long a && other instanceof Long b) {
      return a.compareTo(b);
    }
    if (one instanceof Number a && other instanceof Number b) {
      return Double.compare(a.doubleValue(), b.doubleValue());
    }
    throw new RenderException(
        "cannot compare %s with %s".formatted(GoValues.typeOf(one), GoValues.typeOf(other)));
  }

  private static int length(Object value) {
    return switch (GoValues.plain(value)) {
      case String text -> Bytes.of(text).length;
      case List<?> list -> list.size();
      case Dict dict -> dict.entries().size();
      default -> throw RenderException.expected("text, a list or a map", value);
    };
  }

  private static Object index(Call call) {
    Object reached = call.get(0);
    for (int i = 1; i < call.count(); i++) {
      reached =
          switch (reached) {
            case Dict dict -> dict.get(call.text(i));
            case List<?> list -> list.get(within(call.whole(i), 0, list.size() - 1));
            case String text -> {
              call.budget().spendOnText(text.length());
              byte[] bytes = Bytes.of(text);
              yield Byte.toUnsignedLong(bytes[within(call.whole(i), 0, bytes.length - 1)]);
            }
            default -> throw RenderException.expected("a list or a map", reached);
          };
    }
    return reached;
  }

  private static Object slice(Call call) {
    int length = length(call.get(0));
    int from = call.count() > 1 ? within(call.whole(1), 0, length) : 0;
    int to = call.count() > 2 ? within(call.whole(2), from, length) : length;
    return call.get(0) instanceof List<?>
        ? List.copyOf(call.list(0).subList(from, to))
        : Bytes.toText(Arrays.copyOfRange(Bytes.of(call.text(0)), from, to));
  }

  private static int within(long index, int least, int most) {
    if (index < least || index > most) {
      throw new RenderException("the index is out of range");
    }
    return (int) index;
  }

  /** Go puts a space between two operands when neither is text. */
  private static String print(Call call) {
    Output out = call.output();
    for (int i = 0; i < call.count(); i++) {
      boolean apart =
          i > 0 && !(call.get(i - 1) instanceof String || call.get(i) instanceof String);
      out.add(apart ? " " : "").add(call.print(call.get(i)));
    }
    return out.toString();
  }

  private static String html(String text) {
    return text.replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&#34;")
        .replace("'", "&#39;")
        .replace('\0', '\uFFFD');
  }

  private static String javaScript(String text) {
    var out = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c < ' ' || "<>&=\u2028\u2029".indexOf(c) >= 0) {
        out.append("\\u").append(HexFormat.of().withUpperCase().toHexDigits(c));
      } else {
        out.append("\\'\"".indexOf(c) >= 0 ? "\\" : "").append(c);
      }
    }
    return out.toString();
  }

  private static String urlQuery(String text) {
    return URLEncoder.encode(text, UTF_8).replace("*", "%2A").replace("%7E", "~");
  }
}
