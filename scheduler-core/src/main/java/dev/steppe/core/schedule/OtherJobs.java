package dev.steppe.core.schedule;

import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.cluster.Preemption;
import dev.steppe.jobspec.job.JobType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What preemption needs to know of the jobs around the one that is decided on. Priorities and
 * states are asked for only when an instance that may preempt has found no room.
 *
 * @param preempting the types of job that the operator lets preempt
 * @param preemptions those under way, of all jobs
 */
public record OtherJobs(
    Set<JobType> preempting,
    List<Preemption> preemptions,
    Function<JobKey, Optional<Integer>> priorities,
    Function<JobKey, Optional<JobState>> states) {
  /** While preemption is off. */
  public static final OtherJobs UNSEEN =
      new OtherJobs(Set.of(), List.of(), _ -> Optional.empty(), _ -> Optional.empty());

  public OtherJobs {
    preempting = Set.copyOf(preempting);
    preemptions = List.copyOf(preemptions);
  }

  /** With these jobs as they are here, in place of what was known of them. */
  public OtherJobs with(Map<JobKey, JobState> newer) {
    Function<JobKey, Optional<JobState>> given = key -> Optional.ofNullable(newer.get(key));
    return new OtherJobs(
        preempting,
        replacing(
            newer.keySet(),
            newer.values().stream().flatMap(job -> job.memory().preemptions().stream())),
        key ->
            given
                .apply(key)
                .map(job -> job.current().job().priority())
                .or(() -> priorities.apply(key)),
        key -> given.apply(key).or(() -> states.apply(key)));
  }

  /** As if that job wanted this room, and no other. */
  OtherJobs with(JobKey job, List<Preemption> wanted) {
    return new OtherJobs(preempting, replacing(Set.of(job), wanted.stream()), priorities, states);
  }

  private List<Preemption> replacing(Set<JobKey> jobs, Stream<Preemption> theirs) {
    return Stream.concat(preemptions.stream().filter(each -> !jobs.contains(each.job())), theirs)
        .toList();
  }
}
