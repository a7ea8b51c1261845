package dev.steppe.jobspec.template;

import dev.steppe.jobspec.text.Names;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * What all values can do. A value is a String, Boolean, Long, Double, List, {@link Dict}, {@link
 * Struct}, {@link Scratch} or {@link #NIL}.
 */
final class GoValues {
  static final Object NIL = new Nil();

  /** Go prints a fraction of a million or more with an exponent. */
  static final int EXPONENT_FROM = 6;

  private GoValues() {}

  static String typeOf(Object value) {
    return switch (value) {
      case String _ -> "string";
      case Boolean _ -> "bool";
      case Long _ -> "int";
      case Double _ -> "float64";
      case BigDecimal _ -> "json.Number";
      case List<?> _ -> "list";
      case Dict _ -> "map";
      default -> value instanceof Nil ? "nil" : "object";
    };
  }

  static boolean isTrue(Object value) {
    return switch (value) {
      case String text -> !text.isEmpty();
      case Boolean truth -> truth;
      case Number number -> number.doubleValue() != 0;
      case List<?> list -> !list.isEmpty();
      case Dict dict -> !dict.entries().isEmpty();
      default -> !(value instanceof Nil);
    };
  }

  /** The text that an object stands for, or else the value itself. */
  static Object plain(Object value) {
    return value instanceof Struct(var _, String text) && text != null ? text : value;
  }

  static Object field(Object owner, String name, boolean mustExist) {
    if (owner instanceof Dict dict) {
      return dict.field(name, mustExist);
    }
    Map<String, Object> fields = owner instanceof Struct struct ? struct.fields() : Map.of();
    Object found = fields.get(name);
    if (found == null) {
      throw new RenderException(
          "this %s has no field %s.%s"
              .formatted(
                  typeOf(owner), Names.quoted(name), Names.didYouMean(name, fields.keySet())));
    }
    return found;
  }

  /** What {@code range} visits: each item with its key or index. */
  static List<Map.Entry<Object, Object>> entries(Object value, RenderBudget budget) {
    List<Map.Entry<Object, Object>> entries = new ArrayList<>();
    switch (value) {
      case List<?> list ->
          list.forEach(item -> entries.add(Map.entry((long) entries.size(), item)));
      case Dict dict -> dict.entries().forEach((key, item) -> entries.add(Map.entry(key, item)));
      case Long count -> {
        budget.spendOnItems(count);
        LongStream.range(0, count).forEach(i -> entries.add(Map.entry(i, i)));
      }
      default -> {
        if (!(value instanceof Nil)) {
          throw RenderException.expected("a list or a map", value);
        }
      }
    }
    budget.spend(entries.size());
    return entries;
  }

  /** As Go's {@code %v} does. */
  static String print(Object value, RenderBudget budget) {
    return switch (plain(value)) {
      case String text -> text;
      case Double number -> shortest(number, EXPONENT_FROM);
      case Long number -> number.toString();
      case BigDecimal number -> number.toPlainString();
      case Boolean truth -> truth.toString();
      case List<?> list -> joined("[", list.stream().map(item -> print(item, budget)), "]", budget);
      case Struct struct ->
          joined(
              "{", struct.fields().values().stream().map(item -> print(item, budget)), "}", budget);
      case Dict dict ->
          joined(
              "map[",
              dict.entries().entrySet().stream()
                  .map(entry -> entry.getKey() + ":" + print(entry.getValue(), budget)),
              "]",
              budget);
      default -> "<nil>";
    };
  }

  /** The fewest digits that read back the same, with an exponent from {@code exponentFrom} on. */
  static String shortest(double number, int exponentFrom) {
    if (!Double.isFinite(number)) {
      return Double.isNaN(number) ? "NaN" : number > 0 ? "+Inf" : "-Inf";
    }
    BigDecimal exact = BigDecimal.valueOf(number).stripTrailingZeros();
    int exponent = exact.precision() - exact.scale() - 1;
    return exponent >= -4 && exponent < exponentFrom
        ? exact.toPlainString()
        : String.format(
            Locale.ROOT, "%se%+03d", exact.movePointLeft(exponent).toPlainString(), exponent);
  }

  static String joined(String open, Stream<String> items, String close, RenderBudget budget) {
    return budget.deeper(() -> {
      var out = new Output(budget);
      items.forEachOrdered(item -> {
        budget.spend(1);
        out.add(item).add(" ");
      });
      String all = out.toString();
      return open + all.substring(0, Math.max(0, all.length() - 1)) + close;
    });
  }
}
