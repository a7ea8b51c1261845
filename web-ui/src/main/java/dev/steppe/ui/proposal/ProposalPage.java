package dev.steppe.ui.proposal;

import dev.steppe.api.audit.AuditEvent;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.proposal.Proposal;
import dev.steppe.api.proposal.Proposals;
import dev.steppe.api.proposal.Review;
import dev.steppe.core.acl.Capability;
import dev.steppe.ui.page.HistoryLine;
import dev.steppe.ui.page.RelativeTime;
import dev.steppe.ui.plan.PlanSummary;
import dev.steppe.wire.plan.GroupPlanView;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that the page of one proposal shows.
 *
 * @param picture null unless its plan still holds; {@code changes} and {@code text} then say what
 *     it was
 */
record ProposalPage(
    ProposalLine proposal,
    List<HistoryLine> steps,
    String stale,
    List<Since> changedSince,
    @Nullable PlanSummary picture,
    List<GroupPlanView.ChangeView> changes,
    String text,
    String hcl,
    Offers offers) {

  record Since(HistoryLine line, List<AuditEvent.Edit> changes) {}

  /** What the viewer may do with it, or why not approve it. */
  record Offers(
      boolean approve, boolean reject, boolean apply, boolean override, String objection) {
    static Offers of(Caller caller, Review review) {
      Proposal proposal = review.stored().value();
      boolean pending = review.status() == Proposal.Status.PENDING;
      String objection = pending ? Proposals.objectionToApprover(caller, proposal).orElse("") : "";
      String namespace = proposal.job().namespace();
      boolean changesJobs =
          caller.can(Capability.SUBMIT_JOB, namespace)
              || caller.can(Capability.SCALE_JOB, namespace);
      return new Offers(
          pending && objection.isEmpty(),
          proposal.isOpen() && Proposals.mayReject(caller, proposal),
          review.status() == Proposal.Status.APPROVED && changesJobs,
          pending && caller.isManagement(),
          objection);
    }
  }

  static ProposalPage of(Caller caller, Review review, String hcl, Instant now) {
    Proposal proposal = review.stored().value();
    return new ProposalPage(
        ProposalLine.of(proposal, review.status(), now),
        proposal.steps().stream()
            .map(step ->
                new HistoryLine(
                    RelativeTime.of(step.at(), now),
                    step.kind().pastTense(),
                    step.comment(),
                    step.by().name(),
                    null))
            .toList(),
        review.stale(),
        review.changedSince().stream()
            .map(entry -> new Since(HistoryLine.of(entry, now), entry.changes()))
            .toList(),
        review.current() == null ? null : PlanSummary.of(review.current()),
        review.proposed().groups().values().stream()
            .flatMap(group -> group.changes().stream())
            .distinct()
            .toList(),
        review.proposed().warnings(),
        hcl,
        Offers.of(caller, review));
  }
}
