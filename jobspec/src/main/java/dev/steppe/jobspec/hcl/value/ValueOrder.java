package dev.steppe.jobspec.hcl.value;

import java.util.Iterator;
import java.util.stream.Stream;

/**
 * The order of a set's elements, as in Nomad: strings by code point, numbers by size, null last.
 * Lists and objects sort as their written forms would, so [10] comes before [9].
 */
public final class ValueOrder {
  private ValueOrder() {}

  public static int compare(Value a, Value b) {
    return switch (a) {
      case Value.Str(String x) when b instanceof Value.Str(String y) -> compareText(x, y, -1);
      case Value.Num x when b instanceof Value.Num y -> x.value().compareTo(y.value());
      default -> compareAsWritten(a, b);
    };
  }

  private static int compareAsWritten(Value a, Value b) {
    return switch (a) {
      case Value.Str(String x) when b instanceof Value.Str(String y) -> compareText(x, y, '"');
      case Value.Num x when b instanceof Value.Num y -> compareText(x.text(), y.text(), ';');
      case Value.Bool(boolean x) when b instanceof Value.Bool(boolean y) -> Boolean.compare(x, y);
      case Value.Seq x when b instanceof Value.Seq y ->
          compareInTurn(x.items().iterator(), y.items().iterator());
      case Value.Obj x when b instanceof Value.Obj y ->
          compareInTurn(keysAndValues(x), keysAndValues(y));
      default -> Integer.compare(rank(a), rank(b));
    };
  }

  /** Compares as if each text were followed by {@code end}. */
  private static int compareText(String a, String b, int end) {
    int i = 0;
    while (i < a.length() && i < b.length() && a.charAt(i) == b.charAt(i)) {
      i++;
    }
    int order =
        Integer.compare(
            i < a.length() ? a.codePointAt(i) : end, i < b.length() ? b.codePointAt(i) : end);
    return order != 0 ? order : Integer.compare(a.length(), b.length());
  }

  private static Iterator<Value> keysAndValues(Value.Obj obj) {
    return obj.fields().entrySet().stream()
        .flatMap(field -> Stream.of(Value.of(field.getKey()), field.getValue()))
        .iterator();
  }

  private static int compareInTurn(Iterator<Value> a, Iterator<Value> b) {
    while (a.hasNext() && b.hasNext()) {
      int order = compareAsWritten(a.next(), b.next());
      if (order != 0) {
        return order;
      }
    }
    return Boolean.compare(b.hasNext(), a.hasNext());
  }

  private static int rank(Value value) {
    return switch (value) {
      case Value.Bool _ -> 0;
      case Value.Num _ -> 1;
      case Value.Str _ -> 2;
      case Value.Seq _ -> 3;
      case Value.Obj _ -> 4;
      case Value.Null _ -> 5;
    };
  }
}
