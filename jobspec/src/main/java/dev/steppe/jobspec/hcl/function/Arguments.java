package dev.steppe.jobspec.hcl.function;

import dev.steppe.jobspec.hcl.value.Converter;
import dev.steppe.jobspec.hcl.value.EvaluationBudget;
import dev.steppe.jobspec.hcl.value.Numbers;
import dev.steppe.jobspec.hcl.value.Value;
import dev.steppe.jobspec.hcl.value.ValueException;
import java.math.BigInteger;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The arguments of one call, converted on request, and what else a function may use. */
record Arguments(
    List<Value> values,
    EvaluationBudget budget,
    @Nullable FileAccess files,
    RandomGenerator random) {
  int size() {
    return values.size();
  }

  Value get(int index) {
    return values.get(index);
  }

  Converter converter() {
    return new Converter(budget);
  }

  Numbers numbers() {
    return new Numbers(budget);
  }

  String string(int index) {
    return read(index, Converter::string);
  }

  Value.Num number(int index) {
    return read(index, converter()::number);
  }

  BigInteger whole(int index) {
    Value.Num number = number(index);
    if (!number.isWhole()) {
      throw new ArgumentException(index, "a whole number is required");
    }
    return number.value().toBigInteger();
  }

  int integer(int index) {
    return integer(index, Integer.MIN_VALUE, Integer.MAX_VALUE);
  }

  int integer(int index, int least, int greatest) {
    BigInteger number = whole(index);
    if (number.bitLength() >= Integer.SIZE
        || number.intValue() < least
        || number.intValue() > greatest) {
      throw new ArgumentException(
          index, "a whole number from " + least + " to " + greatest + " is required");
    }
    return number.intValue();
  }

  /** A list, a tuple or a set. */
  Value.Seq sequence(int index) {
    return read(index, Converter::sequence);
  }

  /** A list or a tuple. */
  Value.Seq ordered(int index) {
    Value.Seq seq = sequence(index);
    if (seq.kind() == Value.Seq.Kind.SET) {
      throw new ArgumentException(index, "a list is required, not a set");
    }
    return seq;
  }

  /** The elements of a sequence, converted to one type. */
  List<Value> uniform(int index) {
    return read(index, value -> converter().unify(Converter.sequence(value).items()));
  }

  List<String> strings(int index) {
    return read(
        index, value -> Converter.sequence(value).items().stream().map(Converter::string).toList());
  }

  Value.Obj mapping(int index) {
    return read(index, Converter::mapping);
  }

  /** Reads every argument from {@code first} on in the same way. */
  <T> List<T> from(int first, IntFunction<T> reader) {
    return IntStream.range(first, size()).mapToObj(reader).toList();
  }

  /** Reads an argument, and blames it for any refusal. */
  <T> T read(int index, Function<Value, T> reader) {
    try {
      return reader.apply(get(index));
    } catch (ValueException e) {
      throw new ArgumentException(index, String.valueOf(e.getMessage()));
    }
  }
}
