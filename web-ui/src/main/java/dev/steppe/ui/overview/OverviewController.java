package dev.steppe.ui.overview;

import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.allocation.StoredAllocation;
import dev.steppe.api.audit.AuditQuery;
import dev.steppe.api.audit.AuditTrail;
import dev.steppe.api.job.Jobs;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.node.Nodes;
import dev.steppe.api.node.StoredNode;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.platform.web.NamespaceScope;
import dev.steppe.api.problem.ProblemSurvey;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.Problem;
import dev.steppe.ui.job.JobLine;
import dev.steppe.ui.job.JobLines;
import dev.steppe.ui.page.Gauge;
import dev.steppe.ui.page.HistoryLine;
import dev.steppe.ui.page.Listing;
import dev.steppe.ui.page.Pages;
import dev.steppe.ui.page.ProblemLine;
import dev.steppe.ui.page.Viewer;
import java.time.Clock;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.servlet.ModelAndView;

@Controller
class OverviewController {
  private static final int RECENT = 8;

  /**
   * {@code capacity} is that of the nodes that are up, and empty if the viewer may not see nodes.
   */
  record OverviewPage(
      Listing<ProblemLine> concerns,
      List<String> unseen,
      int jobs,
      List<JobLine> recentJobs,
      int nodesUp,
      int nodes,
      List<Gauge> capacity,
      List<HistoryLine> changes) {}

  private final Commits commits;
  private final Jobs jobs;
  private final ProblemSurvey survey;
  private final Allocations allocations;
  private final Nodes nodes;
  private final AuditTrail audit;
  private final JobLines lines;
  private final Clock clock;

  OverviewController(
      Commits commits,
      Jobs jobs,
      ProblemSurvey survey,
      Allocations allocations,
      Nodes nodes,
      AuditTrail audit,
      JobLines lines,
      Clock clock) {
    this.commits = commits;
    this.jobs = jobs;
    this.survey = survey;
    this.allocations = allocations;
    this.nodes = nodes;
    this.audit = audit;
    this.lines = lines;
    this.clock = clock;
  }

  @GetMapping({"/ui", "/ui/"})
  ModelAndView overview(@ModelAttribute(name = "viewer", binding = false) Viewer viewer) {
    viewer.requireSomething();
    return Pages.live("overview", commits.snapshot(() -> page(Caller.current(), viewer)));
  }

  private OverviewPage page(Caller caller, Viewer viewer) {

    List<Node> allNodes = nodes.list("").stream().map(StoredNode::node).toList();
    List<StoredJob> allJobs = jobs.list(NamespaceScope.ALL, "").toList();
    List<StoredAllocation> current = allocations.current();
    List<Node> fleet = viewer.seesNodes() ? allNodes : List.of();
    Map<UUID, Node> up =
        fleet.stream()
            .filter(node -> node.status() == Node.Status.READY)
            .collect(Collectors.toMap(Node::id, node -> node));
    List<StoredJob> submitted =
        allJobs.stream()
            .filter(job ->
                job.job().parentId().isEmpty()
                    && caller.can(Capability.LIST_JOBS, job.key().namespace()))
            .sorted(Comparator.comparingLong(StoredJob::jobModifyIndex).reversed())
            .toList();
    Instant now = clock.instant();
    List<Problem> problems =
        ProblemSurvey.visibleTo(caller, survey.of(allJobs.stream(), current, allNodes));
    return new OverviewPage(
        Listing.of("concerns", ProblemLine.of(problems)),
        survey.unseenBy(caller, NamespaceScope.ALL),
        submitted.size(),
        lines.lines(submitted.stream().limit(RECENT).toList(), JobLines.worstByJob(problems)),
        up.size(),
        fleet.size(),
        viewer.seesNodes() ? capacity(up, current) : List.of(),
        audit.read(caller, new AuditQuery(NamespaceScope.ALL, null, "", 0, RECENT)).stream()
            .map(entry -> HistoryLine.of(entry, now))
            .toList());
  }

  private static List<Gauge> capacity(Map<UUID, Node> up, List<StoredAllocation> current) {
    return Gauge.of(
        up.values(),
        current.stream()
            .map(StoredAllocation::allocation)
            .filter(allocation -> up.containsKey(allocation.node()))
            .toList());
  }
}
