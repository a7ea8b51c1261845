package dev.steppe.ui.plan;

import dev.steppe.api.scheduling.Applied;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.ui.page.Links;
import dev.steppe.ui.page.Pages;
import org.springframework.web.servlet.ModelAndView;

/** Where to go once a plan is applied: to its deployment if one is under way, else to the job. */
final class Aftermath {
  private Aftermath() {}

  static ModelAndView of(Applied applied) {
    Deployment deployment = applied.outcome().state().deployment();
    return Pages.redirect(
        deployment != null && deployment.active()
            ? Links.deployment(deployment.id())
            : Links.job(applied.job()).href());
  }
}
