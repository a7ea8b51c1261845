package dev.steppe.core.filter;

import dev.steppe.jobspec.text.Names;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One test of one piece of data. */
final class FilterRun {
  /** Nested quantifiers multiply, so a short expression could otherwise take for ever. */
  private static final long MAX_STEPS = 1_000_000;

  private static final int CHARACTERS_PER_STEP = 50;
  private static final Pattern INDEX = Pattern.compile("\\d{1,9}");
  private static final Set<String> TRUE = Set.of("true", "True", "TRUE", "t", "T", "1");
  private static final Set<String> FALSE = Set.of("false", "False", "FALSE", "f", "F", "0");

  private Map<String, ?> scope;
  private long steps;

  FilterRun(Map<String, ?> data) {
    scope = data;
  }

  boolean holds(Clause clause) {
    spend(1);
    return switch (clause) {
      case Clause.And(var parts) -> parts.stream().allMatch(this::holds);
      case Clause.Or(var parts) -> parts.stream().anyMatch(this::holds);
      case Clause.Not(var inner) -> !holds(inner);
      case Clause.Equal(var path, var value) -> equal(path, find(path), value);
      case Clause.Contains(var path, var value) -> contains(path, value);
      case Clause.Matches matches -> matches(matches);
      case Clause.Empty(var path) -> isEmpty(path);
      case Clause.Nil(var path) -> isNil(find(path));
      case Clause.Any any -> any(any);
    };
  }

  private static boolean equal(List<String> path, @Nullable Object found, String value) {
    return switch (found) {
      case null -> false;
      case String text -> text.equals(value);
      case Boolean flag when TRUE.contains(value) -> flag;
      case Boolean flag when FALSE.contains(value) -> !flag;
      case Number number -> {
        try {
          yield new BigDecimal(number.toString()).compareTo(new BigDecimal(value)) == 0;
        } catch (NumberFormatException _) {
          throw misfit(path, "is a number, and %s is not".formatted(Names.quoted(value)));
        }
      }
      default -> throw misfit(path, "cannot be compared with " + Names.quoted(value));
    };
  }

  private boolean contains(List<String> path, String value) {
    return switch (find(path)) {
      case null -> false;
      case String text -> {
        spend(text.length() / CHARACTERS_PER_STEP);
        yield text.contains(value);
      }
      case Map<?, ?> map -> map.containsKey(value);
      case List<?> list -> {
        spend(list.size());
        yield list.stream().anyMatch(item -> equal(path, item, value));
      }
      default -> throw misfit(path, "is not text, a list or a map");
    };
  }

  private boolean matches(Clause.Matches clause) {
    return switch (find(clause.path())) {
      case null -> false;
      case String text -> {
        spend((long) text.length() * clause.pattern().programSize() / CHARACTERS_PER_STEP);
        yield clause.pattern().matcher(text).find();
      }
      default -> throw misfit(clause.path(), "is not text");
    };
  }

  private boolean isEmpty(List<String> path) {
    return switch (find(path)) {
      case null -> true;
      case String text -> text.isEmpty();
      case Map<?, ?> map -> map.isEmpty();
      case List<?> list -> list.isEmpty();
      default -> throw misfit(path, "is not text, a list or a map");
    };
  }

  /** To Go, a list or map that was never filled is nil. */
  private static boolean isNil(@Nullable Object found) {
    return found == null || found.equals(List.of()) || found.equals(Map.of());
  }

  private boolean any(Clause.Any clause) {
    return switch (find(clause.path())) {
      case null -> false;
      case Map<?, ?> map ->
          map.entrySet().stream()
              .anyMatch(entry -> holdsWith(clause, entry.getKey(), entry.getValue()));
      case List<?> list ->
          IntStream.range(0, list.size())
              .anyMatch(index ->
                  holdsWith(
                      clause,
                      clause.names().size() == 1 ? list.get(index) : index,
                      list.get(index)));
      default -> throw misfit(clause.path(), "is not a list or a map");
    };
  }

  private boolean holdsWith(Clause.Any clause, @Nullable Object first, @Nullable Object second) {
    Map<String, ?> outer = scope;
    spend(outer.size());
    Map<String, @Nullable Object> inner = new HashMap<>(outer);
    inner.put(clause.names().getLast(), second);
    inner.put(clause.names().getFirst(), first);
    scope = inner;
    boolean holds = holds(clause.body());
    scope = outer;
    return holds;
  }

  private @Nullable Object find(List<String> path) {
    Object found = scope;
    for (int n = 0; n < path.size() && found != null; n++) {
      String step = path.get(n);
      boolean mayLack = n > 0 && n == path.size() - 1;
      found =
          switch (found) {
            case FixedFields(var fields) when fields.containsKey(step) -> fields.get(step);
            case Map<?, ?> map when mayLack || map.containsKey(step) -> map.get(step);
            case List<?> list
                when INDEX.matcher(step).matches() && Integer.parseInt(step) < list.size() ->
                list.get(Integer.parseInt(step));
            default -> throw misfit(path.subList(0, n + 1), "does not exist");
          };
    }
    return found;
  }

  private void spend(long more) {
    steps += more;
    if (steps > MAX_STEPS) {
      throw new FilterException("the expression takes too long to test");
    }
  }

  private static FilterException misfit(List<String> path, String problem) {
    return new FilterException(Names.quoted(String.join(".", path)) + " " + problem);
  }
}
