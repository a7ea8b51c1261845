package dev.steppe.jobspec.job;

import dev.steppe.jobspec.hcl.source.Range;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where each part of one job was written. It knows only the very records that reading made. */
public final class SourcePositions {
  /** For a job that came with no text. */
  public static final SourcePositions UNKNOWN = new SourcePositions(new IdentityHashMap<>());

  /** In place of a component's name: the block as a whole. */
  public static final String WHOLE_BLOCK = "";

  private final IdentityHashMap<Record, Map<String, Range>> ranges;

  /** Takes, for each block, the range of each component by name. */
  public SourcePositions(IdentityHashMap<Record, Map<String, Range>> ranges) {
    this.ranges = new IdentityHashMap<>(ranges);
  }

  /** In place of a component's name: one entry of a map. */
  public static String entry(String component, String key) {
    return component + "." + key;
  }

  /** Where the component was written, or else its block. */
  public @Nullable Range of(Record block, String component) {
    Map<String, Range> known = ranges.getOrDefault(block, Map.of());
    int dot = component.indexOf('.');
    return Stream.of(component, dot < 0 ? component : component.substring(0, dot), WHOLE_BLOCK)
        .map(known::get)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }
}
