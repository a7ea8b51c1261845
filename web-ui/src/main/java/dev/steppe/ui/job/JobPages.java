package dev.steppe.ui.job;

import dev.steppe.api.audit.AuditEvent;
import dev.steppe.api.audit.AuditQuery;
import dev.steppe.api.audit.AuditTrail;
import dev.steppe.api.deployment.Deployments;
import dev.steppe.api.evaluation.Evaluations;
import dev.steppe.api.job.JobSummaries;
import dev.steppe.api.job.JobSummary;
import dev.steppe.api.job.JobVersions;
import dev.steppe.api.job.Jobs;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.problem.ProblemSurvey;
import dev.steppe.api.service.ServiceSummaries;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.Problem;
import dev.steppe.core.schedule.Outcome;
import dev.steppe.jobspec.job.Job;
import dev.steppe.ui.allocation.AllocationLines;
import dev.steppe.ui.allocation.InstanceFilter;
import dev.steppe.ui.deployment.DeploymentLine;
import dev.steppe.ui.page.HistoryLine;
import dev.steppe.ui.page.Link;
import dev.steppe.ui.page.Links;
import dev.steppe.ui.page.Listing;
import dev.steppe.ui.page.ProblemLine;
import dev.steppe.ui.page.RelativeTime;
import dev.steppe.ui.service.ServiceLine;
import java.time.Clock;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Reads what the page of one job shows. */
@Component
class JobPages {
  private static final int EVENTS_SHOWN = 20;
  private static final int PROBLEMS_SHOWN = 10;

  private final Jobs jobs;
  private final JobSummaries summaries;
  private final JobVersions versions;

  private final Deployments deployments;
  private final Evaluations evaluations;
  private final ServiceSummaries services;
  private final AuditTrail audit;
  private final JobLines jobLines;
  private final AllocationLines allocationLines;
  private final ProblemSurvey survey;
  private final Clock clock;

  JobPages(
      Jobs jobs,
      JobSummaries summaries,
      JobVersions versions,
      Deployments deployments,
      Evaluations evaluations,
      ServiceSummaries services,
      AuditTrail audit,
      JobLines jobLines,
      AllocationLines allocationLines,
      ProblemSurvey survey,
      Clock clock) {
    this.survey = survey;
    this.jobs = jobs;
    this.summaries = summaries;
    this.versions = versions;

    this.deployments = deployments;
    this.evaluations = evaluations;
    this.services = services;
    this.audit = audit;
    this.jobLines = jobLines;
    this.allocationLines = allocationLines;
    this.clock = clock;
  }

  JobPage page(JobKey key, InstanceFilter filter) {
    StoredJob stored = jobs.get(key);
    Job job = stored.job();
    Instant now = clock.instant();
    JobSummary summary = summaries.of(stored);
    List<Problem> problems = survey.ofJob(key);
    Map<JobKey, Problem> worst = JobLines.worstByJob(problems);

    Map<String, Outcome.Unplaced> unplaced =
        Optional.ofNullable(stored.blockedBy())
            .flatMap(evaluations::find)
            .map(blocked -> blocked.value().unplaced())
            .orElse(Map.of());
    return new JobPage(
        JobLine.of(stored, summary, worst.get(key), now),
        key.toString(),
        job.ui() == null ? "" : job.ui().description(),
        String.join(", ", job.datacenters()),
        job.priority(),
        job.parentId().isEmpty() ? null : Links.job(new JobKey(job.namespace(), job.parentId())),
        stored.nextLaunch() == null ? null : RelativeTime.of(stored.nextLaunch(), now),
        JobPage.Offers.of(job, Caller.current()),
        deployments.latest(stored).map(latest -> DeploymentLine.of(latest.value())).orElse(null),
        ProblemLine.of(problems).stream().limit(PROBLEMS_SHOWN).toList(),
        stored.memory().waits().stream().filter(wait -> !wait.stalled()).toList(),
        job.groups().stream()
            .map(group -> JobPage.GroupLine.of(group, summary, unplaced.get(group.name())))
            .toList(),
        services.ofJob(stored).stream()
            .map(service -> ServiceLine.of(job.namespace(), service))
            .toList(),
        filter,
        allocationLines.ofJob(stored, problems, filter),
        children(key, summary.children(), worst),
        Listing.ofUncounted(
            "versions",
            most -> versions.count(stored, most),
            (offset, limit) ->
                versions.history(stored, offset, limit).stream()
                    .map(one -> JobPage.VersionLine.of(one, stored.version().value().number(), now))
                    .toList()),
        events(key, now));
  }

  private Listing<JobLine> children(
      JobKey parent, JobSummary.Children counts, Map<JobKey, Problem> worst) {
    return Listing.of(
        "children",
        counts.pending() + counts.running() + counts.dead(),
        (offset, limit) ->
            limit == 0 ? List.of() : jobLines.lines(jobs.children(parent, offset, limit), worst));
  }

  /** What people did to the job, and how its deployments ended. */
  private List<HistoryLine> events(JobKey key, Instant now) {
    Stream<HistoryLine> acts =
        audit
            .read(
                Caller.current(),
                new AuditQuery(key.namespace(), AuditEvent.Kind.JOB, key.id(), 0, EVENTS_SHOWN))
            .stream()
            .map(entry -> HistoryLine.of(entry, now))
            .map(act -> new HistoryLine(act.at(), act.what(), act.detail(), act.who(), null));
    Stream<HistoryLine> endings =
        deployments
            // Only the latest can be active.
            .newestOf(key, EVENTS_SHOWN + 1)
            .stream()
            .filter(stored -> !stored.value().active())
            .limit(EVENTS_SHOWN)
            .map(stored ->
                new HistoryLine(
                    RelativeTime.of(stored.modifiedAt(), now),
                    "deployment " + stored.value().status().wireName(),
                    Stream.concat(
                            Stream.of(Problem.sentence(stored.value().description())),
                            stored.value().causes().stream().limit(1).map(Problem::cause))
                        .collect(Collectors.joining(" ")),
                    "",
                    new Link(
                        "version " + stored.value().version(),
                        Links.deployment(stored.value().id()))));
    return Stream.concat(acts, endings)
        .sorted(Comparator.comparing((HistoryLine event) -> event.at().exact()).reversed())
        .limit(EVENTS_SHOWN)
        .toList();
  }
}
