package dev.steppe.wire.proposal;

import dev.steppe.wire.event.AuditEntryView;
import dev.steppe.wire.json.Wire;
import dev.steppe.wire.plan.PlanResponse;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A change to a job that waits for a second person, or has had one.
 *
 * @param action such as {@code run} or {@code scale "web" to 3}
 * @param status {@code pending}, {@code approved}, {@code stale}, {@code rejected} or {@code
 *     applied}
 * @param review null in a list
 */
@Wire
public record ProposalView(
    String id,
    String namespace,
    String jobId,
    String action,
    String status,
    String author,
    String message,
    List<ProposalStep> steps,
    @Nullable ProposalReview review,
    long createIndex,
    long modifyIndex) {

  /** What someone did with a proposal. */
  @Wire
  public record ProposalStep(String kind, String actor, String comment, Instant time) {}

  /**
   * The plan as it was proposed, and how it stands now.
   *
   * @param stale why it no longer holds, or empty
   */
  @Wire
  public record ProposalReview(
      PlanResponse plan, String stale, List<AuditEntryView> changedSince) {}

  /** The answer to proposing. A change that would leave the job as it is makes no proposal. */
  @Wire
  public record ProposeResponse(boolean noChanges, @Nullable ProposalView proposal) {}

  /** An approval or a rejection. */
  @Wire
  public record ProposalVerdict(@Nullable String comment) {}

  /** With an {@code override}, which is the reason, a management token needs no approval. */
  @Wire
  public record ApplyProposalRequest(@Nullable String override) {}

  /** The proposed job as HCL, with its secrets. Empty for an operation, and once it is closed. */
  @Wire
  public record ProposedJob(String hcl) {}
}
