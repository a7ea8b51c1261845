package dev.steppe.wire.json;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.lang.reflect.RecordComponent;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import tools.jackson.databind.PropertyNamingStrategies;

/**
 * Spells Java names as Go does: {@code jobId} is {@code JobID}, {@code diskMb} is {@code DiskMB}.
 */
public final class WireNames extends PropertyNamingStrategies.NamingBase {
  private static final Pattern WORD_START = Pattern.compile("(?=[A-Z])");
  private static final Set<String> INITIALISMS =
      Set.of("dc", "hcl", "http", "id", "ip", "mb", "tg", "tls", "ttl", "ui", "url");

  /** The JSON key of a record component. */
  public static String of(String component) {
    return WORD_START.splitAsStream(component).map(WireNames::spell).collect(Collectors.joining());
  }

  /** The same, unless the component names its key itself. */
  public static String of(RecordComponent component) {
    JsonProperty named = component.getAccessor().getAnnotation(JsonProperty.class);
    return named == null || named.value().isEmpty() ? of(component.getName()) : named.value();
  }

  /** The text that stands for a constant: {@code NODE_LOST} is {@code node-lost}. */
  public static String of(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  @Override
  protected String translate(String component) {
    return of(component);
  }

  private static String spell(String word) {
    String lower = word.toLowerCase(Locale.ROOT);
    if (lower.equals("ids")) {
      return "IDs";
    }
    return INITIALISMS.contains(lower)
        ? word.toUpperCase(Locale.ROOT)
        : Character.toUpperCase(word.charAt(0)) + word.substring(1);
  }
}
