package dev.steppe.core.placement;

import dev.steppe.core.cluster.JobKey;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How many wanted instances of one job, and of each of its groups, are on each node. */
final class Headcount {
  private final JobKey job;

  // By position of the node.
  private final int[] ofJob;
  private final Map<String, int[]> ofGroups = new HashMap<>();

  Headcount(JobKey job, List<Candidate> sites) {
    this.job = job;
    this.ofJob = new int[sites.size()];
    for (Candidate site : sites) {
      for (Claim claim : site.ledger().claimsOf(job)) {
        count(site, claim, 1);
      }
    }
  }

  /** Without a group, those of the whole job. */
  int on(Candidate site, @Nullable String group) {
    int[] counts = group == null ? ofJob : ofGroups.get(group);
    return counts == null ? 0 : counts[site.position()];
  }

  void count(Candidate site, Claim claim, int sign) {
    if (!claim.stopping() && claim.job().equals(job)) {
      ofJob[site.position()] += sign;
      ofGroups.computeIfAbsent(claim.group(), _ -> new int[ofJob.length])[site.position()] += sign;
    }
  }
}
