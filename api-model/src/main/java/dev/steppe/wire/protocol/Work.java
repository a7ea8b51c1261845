package dev.steppe.wire.protocol;

import dev.steppe.jobspec.feature.JobFeatures;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.read.JobFormat;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/**
 * What a node should be doing, as of {@code index}. A node stops an allocation only when it is told
 * to in so many words, never because an answer left it out.
 *
 * @param assignments the node's allocations, but for those that both sides know to have ended. It
 *     may also leave out those that are as they were at the request's index
 * @param jobs the versions that those need and the node does not have yet
 * @param gone allocations that the node holds and the servers no longer know
 * @param ineligible whether the node takes no new work, which only its metrics show
 */
public record Work(
    long index, List<Assignment> assignments, List<Sent> jobs, Set<UUID> gone, boolean ineligible) {

  /** One version of a job, with its derived parts filled in. */
  public record Spec(JobRef ref, Job job) {}

  /** A {@link Spec} that is not read yet, so that one which cannot be harms no other. */
  public record Sent(JobRef ref, JsonNode job) {
    /** The job as a node with the {@code announced} features can read it. */
    public static Sent of(JobRef ref, Job job, Predicate<String> announced) {
      return new Sent(ref, JobFeatures.toJson(job, announced));
    }

    /** Throws a {@link DiagnosticsException} if this release cannot read it in full. */
    public Spec read() {
      return new Spec(ref, JobFormat.fromJson(job));
    }
  }

  /**
   * Asks for work that is newer than {@code index}; 0 is answered at once.
   *
   * @param jobs the versions that the node has
   * @param allocations the allocations that it holds, running or not
   * @param unended those that have not ended, as far as it knows: a power cut may have lost an end
   */
  public record Request(long index, Set<JobRef> jobs, Set<UUID> allocations, Set<UUID> unended) {
    public Request {
      jobs = Set.copyOf(jobs);
      allocations = Set.copyOf(allocations);
      unended = Set.copyOf(unended);
    }
  }

  public Work {
    assignments = List.copyOf(assignments);
    jobs = List.copyOf(jobs);
    gone = Set.copyOf(gone);
  }
}
