package dev.steppe.api.proposal;

import dev.steppe.core.cluster.JobKey;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * A change to a job, bound to one plan, and what people have done with it.
 *
 * @param action as {@link ProposedChange#describe} has it
 * @param jobModifyIndex the job's when it was planned
 * @param steps the first is the proposing
 */
public record Proposal(
    UUID id, JobKey job, String action, String digest, long jobModifyIndex, List<Step> steps) {

  public enum Status {
    PENDING,
    APPROVED,
    /** Never stored: it is found out by looking at the job. */
    STALE,
    REJECTED,
    APPLIED
  }

  public record Step(Kind kind, Person by, String comment, Instant at) {
    public enum Kind {
      PROPOSE("proposed"),
      APPROVE("approved"),
      REJECT("rejected"),
      APPLY("applied"),
      /** The comment is the reason. */
      OVERRIDE("applied without approval");

      private final String pastTense;

      Kind(String pastTense) {
        this.pastTense = pastTense;
      }

      public String pastTense() {
        return pastTense;
      }
    }
  }

  public Proposal {
    steps = List.copyOf(steps);
  }

  public Person author() {
    return steps.getFirst().by();
  }

  public String message() {
    return steps.getFirst().comment();
  }

  public String shortId() {
    return id.toString().substring(0, 8);
  }

  public Status status() {
    return switch (steps.getLast().kind()) {
      case PROPOSE -> Status.PENDING;
      case APPROVE -> Status.APPROVED;
      case REJECT -> Status.REJECTED;
      case APPLY, OVERRIDE -> Status.APPLIED;
    };
  }

  public boolean isOpen() {
    return status() == Status.PENDING || status() == Status.APPROVED;
  }

  Proposal after(Step step) {
    return new Proposal(
        id,
        job,
        action,
        digest,
        jobModifyIndex,
        Stream.concat(steps.stream(), Stream.of(step)).toList());
  }
}
