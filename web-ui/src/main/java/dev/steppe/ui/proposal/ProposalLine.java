package dev.steppe.ui.proposal;

import dev.steppe.api.proposal.Proposal;
import dev.steppe.ui.page.Link;
import dev.steppe.ui.page.Links;
import dev.steppe.ui.page.RelativeTime;
import dev.steppe.wire.json.WireNames;
import java.time.Instant;

/** A proposal at a glance. */
record ProposalLine(
    Link link,
    Link job,
    String namespace,
    String action,
    String status,
    String author,
    String message,
    RelativeTime proposed) {
  static ProposalLine of(Proposal proposal, Proposal.Status status, Instant now) {
    return new ProposalLine(
        Links.proposal(proposal.id()),
        Links.job(proposal.job()),
        proposal.job().namespace(),
        proposal.action(),
        WireNames.of(status),
        proposal.author().name(),
        proposal.message(),
        RelativeTime.of(proposal.steps().getFirst().at(), now));
  }
}
