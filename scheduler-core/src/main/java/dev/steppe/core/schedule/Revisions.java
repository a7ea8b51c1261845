package dev.steppe.core.schedule;

import dev.steppe.core.cluster.JobVersion;
import dev.steppe.core.cluster.JobVersion.Origin;
import dev.steppe.jobspec.diff.JobDiff;
import dev.steppe.jobspec.job.Job;
import java.util.HashMap;
import java.util.Map;

/** Compares two versions of a group once, however many allocations ask. */
final class Revisions {

  private record Key(String group, long from, long to) {}

  private final Map<Key, Revision> known = new HashMap<>();

  Revision between(String group, JobVersion from, JobVersion to) {
    if (from.number() == to.number()) {
      return Revision.NONE;
    }
    return known.computeIfAbsent(
        new Key(group, from.number(), to.number()), _ -> compare(group, from, to));
  }

  private static Revision compare(String group, JobVersion from, JobVersion to) {
    int count = to.job().group(group).orElseThrow().count();
    Job before = Versions.withCount(from.job(), group, count);
    return new Revision(
        JobDiff.forGroup(before, to.job(), group), to.origin().kind() == Origin.Kind.REDEPLOY);
  }
}
