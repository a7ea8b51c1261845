package dev.steppe.api.platform.web;

import dev.steppe.api.platform.error.Refusal;
import dev.steppe.jobspec.read.ZeroValues;
import dev.steppe.wire.json.WireJson;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the fields of a request's body, any of which a client may leave out or send as null. */
public final class RequestFields {
  private RequestFields() {}

  public static <T> T required(@Nullable T value, String field) {
    if (value == null) {
      throw Refusal.invalid("The request needs the field %s.".formatted(field));
    }
    return value;
  }

  public static String text(@Nullable String value) {
    return Objects.requireNonNullElse(value, "");
  }

  /** The entries that have a value. */
  public static <V> Map<String, V> map(@Nullable Map<String, V> value) {
    Map<String, V> entries = new TreeMap<>(Objects.requireNonNullElse(value, Map.of()));
    entries.values().removeIf(Objects::isNull);
    return entries;
  }

  /** The items that are not null. */
  public static <T> Set<T> set(@Nullable List<T> value) {
    return value == null
        ? Set.of()
        : value.stream().filter(Objects::nonNull).collect(Collectors.toSet());
  }

  /** Refuses a field of Nomad's that Steppe does not have, unless it says nothing. */
  public static void refuse(String field, @Nullable Object value) {
    if (!ZeroValues.isZero(WireJson.client().valueToTree(value))) {
      throw Refusal.invalid(field + " is not supported. Leave it out.");
    }
  }
}
