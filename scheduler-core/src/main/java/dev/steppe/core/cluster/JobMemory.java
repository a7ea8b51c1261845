package dev.steppe.core.cluster;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What the scheduler must remember about a job, since it may not be guessed from the allocations
 * that happen to survive.
 *
 * @param promoted what each group runs outside its canaries
 * @param stableVersions the latest {@link #MAX_STABLE_VERSIONS} stable versions, in rising order
 * @param queued for each group that has any, how many instances wait for room
 */
public record JobMemory(
    Map<String, Promoted> promoted, List<Long> stableVersions, Map<String, Integer> queued) {

  public static final JobMemory EMPTY = new JobMemory(Map.of(), List.of(), Map.of());

  public static final int MAX_STABLE_VERSIONS = 3;

  /** A group's last promoted version, and how many slots the group has meanwhile. */
  public record Promoted(long version, int count) {}

  public JobMemory {
    promoted = Collections.unmodifiableMap(new TreeMap<>(promoted));
    stableVersions = List.copyOf(stableVersions);
    queued = Collections.unmodifiableMap(new TreeMap<>(queued));
  }
}
