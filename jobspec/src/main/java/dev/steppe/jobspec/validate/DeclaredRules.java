package dev.steppe.jobspec.validate;

import dev.steppe.jobspec.job.Device;
import dev.steppe.jobspec.job.Field;
import dev.steppe.jobspec.schema.BlockType;
import dev.steppe.jobspec.schema.Declaration;
import dev.steppe.jobspec.schema.Paths;
import dev.steppe.jobspec.schema.Shape;
import dev.steppe.jobspec.text.Durations;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;

/** The rules that follow from a field's declaration. */
final class DeclaredRules {
  private static final Duration SUSPICIOUSLY_SHORT = Duration.ofMillis(1);

  private DeclaredRules() {}

  static void check(BlockContext at) {
    for (Declaration field : BlockType.of(at.block()).fields()) {
      Object value = field.get(at.block());
      Field declared = field.field();
      if (declared.required() && field.isZero(value)) {
        at.report(
            "Missing argument",
            field.name(),
            field.shape() == Shape.CHOICE ? field.mustBeOneOf("") : "is required");
      }
      if (!declared.deprecated().isEmpty() && !field.isZero(value)) {
        at.warn(field.name(), declared.deprecated());
      }
      if (value instanceof List<?> list && field.shape().isBlock()) {
        uniqueLabels(field, list.size(), at);
      } else if (value != null && !field.shape().isBlock()) {
        value(field, value, at);
      }
    }
  }

  private static void value(Declaration field, Object value, BlockContext at) {
    Field declared = field.field();
    at.errorIf(
        !isStorable(value),
        field.name(),
        "has a NUL character or half a surrogate pair, which cannot be stored or given to a task");
    switch (value) {
      case Long number when number < declared.min() ->
          at.error(field.name(), "must be at least " + declared.min() + ", not " + number);
      case Long number when number > declared.max() ->
          at.error(field.name(), "must be at most " + declared.max() + ", not " + number);
      case Duration duration when duration.isNegative() ->
          at.error(field.name(), "cannot be negative");
      case Duration duration
          when duration.isPositive() && duration.compareTo(SUSPICIOUSLY_SHORT) < 0 ->
          at.warn(
              field.name(),
              "is "
                  + Durations.format(duration)
                  + "; a bare number counts nanoseconds, so write a duration such as \"5s\"");
      case String text
          when !text.isEmpty() && !field.choices().isEmpty() && !field.choices().contains(text) ->
          at.error(field.name(), field.mustBeOneOf(text));
      default -> {}
    }
  }

  private static void uniqueLabels(Declaration field, int count, BlockContext at) {
    // A task may ask for one kind of device twice, under different constraints.
    if (count < 2 || field.label().isEmpty() || field.block().is(Device.class)) {
      return;
    }
    var seen = new HashSet<String>();
    for (BlockContext child : at.children(field)) {
      child.blockErrorIf(!seen.add(Paths.identity(child.block())), "is declared twice");
    }
  }

  private static boolean isStorable(Object value) {
    return switch (value) {
      case String text ->
          text.codePoints().noneMatch(c -> c == 0 || Character.getType(c) == Character.SURROGATE);
      case List<?> items -> items.stream().allMatch(DeclaredRules::isStorable);
      case Map<?, ?> entries ->
          entries.entrySet().stream()
              .allMatch(e -> isStorable(e.getKey()) && isStorable(e.getValue()));
      default -> true;
    };
  }
}
