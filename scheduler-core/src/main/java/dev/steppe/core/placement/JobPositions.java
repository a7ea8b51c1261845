package dev.steppe.core.placement;

import dev.steppe.core.cluster.JobKey;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Where in the fleet each job has claims, so that no decision has to look through all. Immutable.
 */
final class JobPositions {
  private static final int MOST_RECENT = 64;

  private final Map<JobKey, Set<Integer>> byJob;

  /** These override the others, so that most changes do not copy the entries of all jobs. */
  private final Map<JobKey, Set<Integer>> recent;

  private JobPositions(Map<JobKey, Set<Integer>> byJob, Map<JobKey, Set<Integer>> recent) {
    this.recent = recent;
    this.byJob = byJob;
  }

  static JobPositions of(List<NodeSnapshot> hosts) {
    Map<JobKey, Set<Integer>> byJob = new HashMap<>();
    for (int position = 0; position < hosts.size(); position++) {
      for (Claim claim : hosts.get(position).claims()) {
        byJob.computeIfAbsent(claim.job(), _ -> new HashSet<>()).add(position);
      }
    }
    return new JobPositions(byJob, Map.of());
  }

  /** To be read only. */
  Set<Integer> get(JobKey job) {
    return recent.getOrDefault(job, byJob.getOrDefault(job, Set.of()));
  }

  /** For the hosts as they are once these jobs' claims have changed at these positions. */
  JobPositions after(Map<JobKey, Set<Integer>> changed, List<NodeSnapshot> hosts) {
    if (changed.isEmpty()) {
      return this;
    }
    Map<JobKey, Set<Integer>> next = new HashMap<>(recent);
    changed.forEach((job, positions) -> {
      Set<Integer> held = new HashSet<>(get(job));
      held.removeAll(positions);
      positions.stream()
          .filter(position ->
              hosts.get(position).claims().stream().anyMatch(claim -> claim.job().equals(job)))
          .forEach(held::add);
      next.put(job, held);
    });
    if (next.size() <= MOST_RECENT) {
      return new JobPositions(byJob, next);
    }
    Map<JobKey, Set<Integer>> merged = new HashMap<>(byJob);
    merged.putAll(next);
    merged.values().removeIf(Set::isEmpty);
    return new JobPositions(merged, Map.of());
  }
}
