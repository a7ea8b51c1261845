package dev.steppe.wire.cluster;

import dev.steppe.wire.json.Wire;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What has a text in its name, by kind. */
@Wire
public record FuzzyResponse(
    Map<String, List<FuzzyMatch>> matches, Map<String, Boolean> truncations) {

  /** Looks for names that hold a text. */
  @Wire
  public record FuzzyRequest(@Nullable String text, @Nullable String context) {}

  /** A name, and as its {@code scope} the path to its object, from the namespace down. */
  @Wire
  public record FuzzyMatch(String id, List<String> scope) {}
}
