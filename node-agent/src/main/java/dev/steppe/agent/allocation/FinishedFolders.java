package dev.steppe.agent.allocation;

import dev.steppe.agent.supervision.TaskProgress;
import java.nio.file.Files;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Tells which of a node's allocations have a folder that no allocation needs any more. */
record FinishedFolders(Map<UUID, AllocationRunner> runners) {

  /** Oldest first, of those that ended by then. */
  List<AllocationRunner> spare(Instant endedBy) {
    List<AllocationRunner> finished =
        runners.values().stream()
            .filter(runner -> runner.hasEnded() && !runner.occupiesNode())
            .filter(runner -> !endOf(runner).isAfter(endedBy))
            .filter(runner -> Files.exists(runner.folder().root()))
            .sorted(Comparator.comparing(FinishedFolders::endOf))
            .toList();
    if (finished.isEmpty()) {
      return finished;
    }
    Set<AllocationRunner> awaited = awaited();
    Set<AllocationRunner> handedOn = disksOf(AllocationRunner::hasInherited);
    // A sticky disk that nobody has taken over may yet get a replacement.
    return finished.stream()
        .filter(runner -> !awaited.contains(runner))
        .filter(runner -> !isSticky(runner) || handedOn.contains(runner))
        .toList();
  }

  /** Those whose sticky disk a live allocation has yet to take over. */
  Set<AllocationRunner> awaited() {
    return disksOf(runner -> !runner.hasEnded() && !runner.hasInherited());
  }

  /** The predecessors of those heirs, as far back as the last that took a disk over itself. */
  private Set<AllocationRunner> disksOf(Predicate<AllocationRunner> heirs) {
    Set<AllocationRunner> found = new HashSet<>();
    for (AllocationRunner heir : runners.values()) {
      AllocationRunner before = isSticky(heir) && heirs.test(heir) ? predecessor(heir) : null;
      while (before != null && found.add(before) && !before.hasInherited()) {
        before = predecessor(before);
      }
    }
    return found;
  }

  private @Nullable AllocationRunner predecessor(AllocationRunner runner) {
    UUID previous = runner.record().assignment().previous();
    return previous == null ? null : runners.get(previous);
  }

  private static boolean isSticky(AllocationRunner runner) {
    return runner.group().ephemeralDisk().isHandedOn();
  }

  private static Instant endOf(AllocationRunner runner) {
    return runner.record().progress().tasks().values().stream()
        .map(TaskProgress::since)
        .max(Comparator.naturalOrder())
        .orElseThrow();
  }
}
