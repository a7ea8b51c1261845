package dev.steppe.ui.job;

import dev.steppe.core.cluster.JobKey;
import dev.steppe.ui.page.LivePage;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

@Controller
class JobsController {
  private final JobPages pages;

  JobsController(JobPages pages) {
    this.pages = pages;
  }

  @GetMapping({"/ui", "/ui/", "/ui/jobs"})
  ModelAndView list(@RequestParam(required = false) @Nullable String seen) {
    return LivePage.of("jobs", pages.list(), seen);
  }

  @GetMapping("/ui/jobs/{*path}")
  ModelAndView job(
      @PathVariable String path, @RequestParam(required = false) @Nullable String seen) {
    if (path.length() <= 1) {
      return list(seen);
    }
    JobKey key = JobLinks.parse(path.substring(1));
    return pages
        .find(key)
        .map(page -> LivePage.of("job", page, seen))
        .orElseGet(() -> missing(key, seen));
  }

  /** Live too, so that the job appears as soon as it is run. */
  private static ModelAndView missing(JobKey key, @Nullable String seen) {
    ModelAndView page = LivePage.of("no-job", key, seen);
    if (seen == null) {
      page.setStatus(HttpStatus.NOT_FOUND);
    }
    return page;
  }
}
