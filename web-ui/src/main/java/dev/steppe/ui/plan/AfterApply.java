package dev.steppe.ui.plan;

import dev.steppe.api.job.CommandResult;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.ui.page.Links;
import dev.steppe.ui.page.Pages;
import org.springframework.web.servlet.ModelAndView;

/** Where to go once a plan is applied: to its deployment if one is under way, else to the job. */
final class AfterApply {
  private AfterApply() {}

  static ModelAndView of(CommandResult result) {
    Deployment deployment = result.outcome().state().deployment();
    return Pages.redirect(
        deployment != null && deployment.active()
            ? Links.deployment(deployment.id())
            : Links.job(result.job()).href());
  }
}
