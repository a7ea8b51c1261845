package dev.steppe.wire.protocol;

import dev.steppe.jobspec.job.Job;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/**
 * What a node should be doing, as of {@code index}. A node stops an allocation only when it is told
 * to in so many words, never because an answer left it out.
 *
 * @param assignments the node's allocations, but for those that both sides know to have ended
 * @param jobs the versions that those need and the node does not have yet
 * @param gone allocations that the node holds and the servers no longer know
 */
public record Work(long index, List<Assignment> assignments, List<Spec> jobs, Set<UUID> gone) {

  /** One version of a job, with its derived parts filled in. */
  public record Spec(JobRef ref, Job job) {}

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
