package dev.steppe.jobspec.hcl.value;

import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** What an expression evaluates to. */
public sealed interface Value {
  static Null nothing() {
    return new Null();
  }

  static Str of(String text) {
    return new Str(text);
  }

  static Bool of(boolean value) {
    return new Bool(value);
  }

  static Num of(long number) {
    return new Num(BigDecimal.valueOf(number));
  }

  static Num of(BigDecimal number) {
    return new Num(number);
  }

  static Seq tuple(List<? extends Value> items) {
    return new Seq(Seq.Kind.TUPLE, List.copyOf(items));
  }

  static Obj object(Map<String, ? extends Value> fields) {
    return new Obj(Obj.Kind.OBJECT, new TreeMap<>(fields));
  }

  /** What errors call this kind of value: {@code string}, {@code list} and so on. */
  default String typeName() {
    return switch (this) {
      case Null _ -> "null";
      case Bool _ -> "bool";
      case Num _ -> "number";
      case Str _ -> "string";
      case Seq seq -> seq.kind() == Seq.Kind.SET ? "set" : "list";
      case Obj obj -> obj.kind() == Obj.Kind.MAP ? "map" : "object";
    };
  }

  /** The absence of a value. */
  record Null() implements Value {}

  /** True or false. */
  record Bool(boolean value) implements Value {}

  /** A decimal number. 1.0 and 1 are equal, and are both written as 1. */
  record Num(BigDecimal value) implements Value {
    public Num {
      value = value.scale() > 0 ? value.stripTrailingZeros() : value;
      value = value.scale() < 0 ? value.setScale(0) : value;
    }

    public boolean isWhole() {
      return value.scale() == 0;
    }

    public String text() {
      return value.toPlainString();
    }
  }

  /** A string. */
  record Str(String value) implements Value {}

  /** Values in order. The kind matters only to expressions. */
  record Seq(Seq.Kind kind, List<Value> items) implements Value {
    /** A tuple may mix types; a list may not; a set is also sorted and has no repeats. */
    public enum Kind {
      TUPLE,
      LIST,
      SET
    }

    public Seq {
      items = List.copyOf(items);
    }

    public Value item(Num index) {
      if (kind == Kind.SET) {
        throw new ValueException("the elements of a set have no positions");
      }
      int size = items.size();
      if (!index.isWhole()
          || index.value().signum() < 0
          || index.value().compareTo(BigDecimal.valueOf(size)) >= 0) {
        throw new ValueException(
            size == 0
                ? "the list is empty"
                : "the index must be a whole number from 0 to " + (size - 1));
      }
      return items.get(index.value().intValue());
    }
  }

  /** Values by name, sorted by name. The kind matters only to expressions. */
  record Obj(Obj.Kind kind, SortedMap<String, Value> fields) implements Value {
    /** An object may mix types; a map may not. */
    public enum Kind {
      OBJECT,
      MAP
    }

    public Obj {
      fields = Collections.unmodifiableSortedMap(new TreeMap<>(fields));
    }
  }
}
