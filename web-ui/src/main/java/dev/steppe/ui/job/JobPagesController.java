package dev.steppe.ui.job;

import dev.steppe.api.job.JobVersions;
import dev.steppe.api.job.Jobs;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.platform.web.NamespaceScope;
import dev.steppe.api.problem.ProblemSurvey;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.Problem;
import dev.steppe.ui.allocation.InstanceFilter;
import dev.steppe.ui.page.Link;
import dev.steppe.ui.page.Links;
import dev.steppe.ui.page.Listing;
import dev.steppe.ui.page.Pages;
import dev.steppe.ui.page.Viewer;
import dev.steppe.ui.plan.ChangeGroup;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

@Controller
class JobPagesController {
  /** {@code any} tells a search that found nothing from a cluster with no jobs. */
  record JobsPage(
      Listing<JobLine> jobs, String search, String namespace, String status, boolean any) {}

  record DiffPage(
      Link job, String reference, long from, long to, long newest, List<ChangeGroup> changes) {}

  private final Commits commits;
  private final Jobs jobs;
  private final JobPages pages;
  private final JobLines lines;
  private final JobVersions versions;
  private final ProblemSurvey survey;

  JobPagesController(
      Commits commits,
      Jobs jobs,
      JobPages pages,
      JobLines lines,
      JobVersions versions,
      ProblemSurvey survey) {
    this.survey = survey;
    this.commits = commits;
    this.jobs = jobs;
    this.pages = pages;
    this.lines = lines;
    this.versions = versions;
  }

  /**
   * Those with problems come first. Other child jobs are left to their parent's page, unless they
   * are searched for.
   */
  @GetMapping({"/ui/jobs", "/ui/jobs/"})
  ModelAndView list(
      @RequestParam(defaultValue = "") String search,
      @RequestParam(defaultValue = "") String namespace,
      @RequestParam(defaultValue = "") String status,
      @ModelAttribute(name = "viewer", binding = false) Viewer viewer) {
    viewer.requireSomething();
    Caller caller = Caller.current();
    Supplier<Stream<StoredJob>> all =
        () ->
            jobs.list(NamespaceScope.ALL, "")
                .filter(job -> caller.can(Capability.LIST_JOBS, job.key().namespace()));
    String sought = search.strip().toLowerCase(Locale.ROOT);
    Map<JobKey, Problem> worst =
        JobLines.worstByJob(ProblemSurvey.visibleTo(caller, survey.ofCluster(NamespaceScope.ALL)));
    List<StoredJob> found =
        all.get()
            .filter(job ->
                sought.isEmpty()
                    ? job.job().parentId().isEmpty() || worst.containsKey(job.key())
                    : (job.key().id() + "\n" + job.job().name())
                        .toLowerCase(Locale.ROOT)
                        .contains(sought))
            .filter(job -> namespace.isEmpty() || job.key().namespace().equals(namespace))
            .filter(job ->
                status.isEmpty()
                    || (status.equals("with problems")
                        ? worst.containsKey(job.key())
                        : JobLine.status(job).equals(status)))
            .sorted(
                Comparator.comparing(
                    job -> worst.get(job.key()),
                    Comparator.nullsLast(Comparator.comparing(Problem::kind))))
            .toList();
    Listing<JobLine> listing = Listing.of("jobs", found, shown -> lines.lines(shown, worst));
    boolean any = listing.total() > 0 || all.get().findAny().isPresent();
    return Pages.live("jobs", new JobsPage(listing, search, namespace, status, any));
  }

  @GetMapping("/ui/jobs/{*path}")
  ModelAndView job(
      @PathVariable String path,
      @RequestParam(defaultValue = "") String find,
      @RequestParam(defaultValue = "") String show,
      @RequestParam(defaultValue = "") String order) {
    JobKey key = Links.parse(path.substring(1));
    Caller.current().require(Capability.READ_JOB, key.namespace());
    return Pages.live(
        "job",
        commits.snapshot(() -> pages.page(key, new InstanceFilter(find.strip(), show, order))));
  }

  @GetMapping("/ui/diff")
  ModelAndView diff(
      @RequestParam("job") String reference, @RequestParam long from, @RequestParam long to) {
    JobKey key = Links.parse(reference);
    Caller.current().require(Capability.READ_JOB, key.namespace());
    StoredJob job = jobs.get(key);
    List<ChangeGroup> changes =
        ChangeGroup.between(versions.get(job, from).job(), versions.get(job, to).job());
    return Pages.still(
        "diff",
        new DiffPage(
            Links.job(key), key.toString(), from, to, job.version().value().number(), changes));
  }
}
