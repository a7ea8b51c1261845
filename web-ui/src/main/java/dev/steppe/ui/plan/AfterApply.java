package dev.steppe.ui.plan;

import dev.steppe.api.job.CommandResult;
import dev.steppe.api.proposal.Review;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.ui.page.Links;
import dev.steppe.ui.page.Pages;
import java.util.Optional;
import org.springframework.web.servlet.ModelAndView;

/** Where to go once a plan is applied: to its deployment if one is under way, else to the job. */
public final class AfterApply {
  private AfterApply() {}

  public static ModelAndView of(CommandResult result) {
    Deployment deployment = result.outcome().state().deployment();
    return Pages.redirect(
        deployment != null && deployment.active()
            ? Links.deployment(deployment.id())
            : Links.job(result.job()).href());
  }

  /** To the proposal, or to the job if there was nothing to propose. */
  static ModelAndView of(Optional<Review> proposed, JobKey job) {
    return Pages.redirect(
        proposed
            .map(review -> Links.proposal(review.stored().value().id()))
            .orElse(Links.job(job))
            .href());
  }
}
