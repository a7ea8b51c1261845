package dev.steppe.ui.proposal;

import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.db.CreationOrder;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.api.platform.web.NamespaceScope;
import dev.steppe.api.proposal.Proposal;
import dev.steppe.api.proposal.ProposalStore;
import dev.steppe.api.proposal.Proposals;
import dev.steppe.api.proposal.Reviews;
import dev.steppe.core.acl.Capability;
import dev.steppe.ui.page.Links;
import dev.steppe.ui.page.Listing;
import dev.steppe.ui.page.Pages;
import dev.steppe.ui.plan.AfterApply;
import java.time.Clock;
import java.util.UUID;
import java.util.stream.Stream;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

@Controller
class ProposalPagesController {
  record ProposalsPage(Listing<ProposalLine> proposals) {}

  private final Proposals proposals;
  private final Reviews reviews;
  private final ProposalStore store;
  private final Clock clock;

  ProposalPagesController(Proposals proposals, Reviews reviews, ProposalStore store, Clock clock) {
    this.proposals = proposals;
    this.reviews = reviews;
    this.store = store;
    this.clock = clock;
  }

  @GetMapping("/ui/proposals")
  ModelAndView list() {
    Caller caller = Caller.current();
    caller.requireSomewhere(Capability.READ_JOB);
    Stream<Proposal> readable =
        store
            .list(NamespaceScope.ALL, "", false, CreationOrder.NEWEST_FIRST)
            .map(Stored::value)
            .filter(proposal -> caller.can(Capability.READ_JOB, proposal.job().namespace()));
    return Pages.live(
        "proposals",
        new ProposalsPage(
            Listing.of(
                "proposals",
                readable,
                shown ->
                    shown.stream()
                        .map(proposal ->
                            ProposalLine.of(
                                proposal, reviews.quickStatus(proposal), clock.instant()))
                        .toList())));
  }

  /** It does not refresh itself, since each look takes a plan. */
  @GetMapping("/ui/proposals/{id}")
  ModelAndView show(@PathVariable UUID id) {
    Caller caller = reader();
    return Pages.still(
        "proposal",
        ProposalPage.of(
            caller, reviews.of(caller, id), reviews.hclOf(caller, id), clock.instant()));
  }

  @PostMapping("/ui/proposals/{id}/approve")
  ModelAndView approve(@PathVariable UUID id, @RequestParam(defaultValue = "") String comment) {
    proposals.approve(reader(), id, comment);
    return Pages.redirect(Links.proposal(id).href());
  }

  @PostMapping("/ui/proposals/{id}/reject")
  ModelAndView reject(@PathVariable UUID id, @RequestParam(defaultValue = "") String comment) {
    proposals.reject(reader(), id, comment);
    return Pages.redirect(Links.proposal(id).href());
  }

  @PostMapping("/ui/proposals/{id}/apply")
  ModelAndView apply(@PathVariable UUID id, @RequestParam(defaultValue = "") String override) {
    return AfterApply.of(proposals.apply(reader(), id, override));
  }

  private static Caller reader() {
    Caller caller = Caller.current();
    caller.requireSomewhere(Capability.READ_JOB);
    return caller;
  }
}
