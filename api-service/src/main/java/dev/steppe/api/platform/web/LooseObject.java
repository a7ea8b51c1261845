package dev.steppe.api.platform.web;

import dev.steppe.api.platform.error.Refusal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * An object of a request in which Nomad has more fields than Steppe. Those that nobody reads are
 * refused by name.
 */
public final class LooseObject {
  private final String name;
  private final Map<String, Object> unread = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  public LooseObject(String name, @Nullable Map<String, Object> fields) {
    this.name = name;
    unread.putAll(RequestFields.map(fields));
  }

  public String text(String field) {
    return switch (unread.remove(field)) {
      case null -> "";
      case String text -> text;
      default -> throw invalid(field, "a string");
    };
  }

  public int number(String field) {
    return switch (unread.remove(field)) {
      case null -> 0;
      case Integer number -> number;
      default -> throw invalid(field, "a whole number of at most " + Integer.MAX_VALUE);
    };
  }

  /** Empty if it was left out, which may mean something else than a list of none. */
  public Optional<List<String>> texts(String field) {
    return switch (unread.remove(field)) {
      case null -> Optional.empty();
      case List<?> items when items.stream().allMatch(String.class::isInstance) ->
          Optional.of(items.stream().map(String.class::cast).toList());
      default -> throw invalid(field, "a list of strings");
    };
  }

  public void refuseTheRest() {
    unread.forEach((field, value) -> RequestFields.refuse(name + "." + field, value));
  }

  private Refusal invalid(String field, String expected) {
    return Refusal.invalid("%s.%s must be %s.".formatted(name, field, expected));
  }
}
