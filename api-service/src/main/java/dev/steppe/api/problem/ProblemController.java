package dev.steppe.api.problem;

import dev.steppe.api.namespace.Namespaces;
import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.auth.Who;
import dev.steppe.api.platform.web.NamespaceScope;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.cluster.Problem;
import dev.steppe.wire.problem.ProblemList;
import dev.steppe.wire.problem.ProblemView;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Problems")
class ProblemController {
  private static final int MOST = 1000;

  private final ProblemSurvey survey;
  private final Namespaces namespaces;

  ProblemController(ProblemSurvey survey, Namespaces namespaces) {
    this.survey = survey;
    this.namespaces = namespaces;
  }

  @Operation(summary = "List what is wrong with the jobs and nodes now, with the causes")
  @Allow(Who.KNOWN_CALLERS)
  @GetMapping("/v1/steppe/problems")
  ProblemList listProblems(NamespaceScope scope, Caller caller) {
    if (!scope.isEverywhere()) {
      caller.require(Capability.READ_JOB, scope.namespace());
      namespaces.require(scope.namespace());
    }
    return list(survey.ofCluster(scope.listed()), caller, survey.unseenBy(caller, scope.listed()));
  }

  @Operation(summary = "List what is wrong with a job and the jobs that it has launched")
  @Allow(with = Capability.READ_JOB)
  @GetMapping("/v1/steppe/job/{id}/problems")
  ProblemList listJobProblems(@PathVariable String id, NamespaceScope scope, Caller caller) {
    return list(survey.ofJob(scope.job(id)), caller, List.of());
  }

  private static ProblemList list(List<Problem> all, Caller caller, List<String> unseen) {
    List<Problem> visible = ProblemSurvey.visibleTo(caller, all);
    List<Problem> shown = visible.stream().limit(MOST).toList();
    return new ProblemList(
        ProblemView.of(shown, caller::readsLogsIn), visible.size() - shown.size(), unseen);
  }
}
