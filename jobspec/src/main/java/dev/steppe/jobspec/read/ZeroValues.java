package dev.steppe.jobspec.read;

import java.util.Set;
import tools.jackson.databind.JsonNode;

/** Go's clients send what was left out as null, or as the zero of its type. */
public final class ZeroValues {
  /** Durations and times can be sent as text too. */
  private static final Set<String> ZERO_TEXTS = Set.of("", "0s", "0001-01-01T00:00:00Z");

  private ZeroValues() {}

  /** Whether the value asks for nothing, so that a key which is not known can be skipped. */
  public static boolean isZero(JsonNode value) {
    return switch (value.getNodeType()) {
      case NULL -> true;
      case BOOLEAN -> !value.booleanValue();
      case NUMBER -> value.doubleValueOpt().orElse(1) == 0;
      case STRING -> ZERO_TEXTS.contains(value.stringValue());
      case ARRAY -> value.isEmpty();
      case OBJECT -> value.valueStream().allMatch(ZeroValues::isZero);
      default -> false;
    };
  }
}
