package dev.steppe.api.platform.db;

import java.util.Locale;
import java.util.Optional;
import java.util.UUID;

/** The UUIDs whose text starts with a prefix, as a range that an index can search. */
public record IdRange(UUID first, UUID last) {
  private static final String FIRST = "00000000-0000-0000-0000-000000000000";
  private static final String LAST = "ffffffff-ffff-ffff-ffff-ffffffffffff";

  /** Empty if no UUID starts that way. */
  public static Optional<IdRange> startingWith(String prefix) {
    if (prefix.length() > FIRST.length()) {
      return Optional.empty();
    }
    String start = prefix.toLowerCase(Locale.ROOT);
    String first = start + FIRST.substring(start.length());
    if (!first.matches("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")) {
      return Optional.empty();
    }
    return Optional.of(
        new IdRange(
            UUID.fromString(first), UUID.fromString(start + LAST.substring(start.length()))));
  }
}
