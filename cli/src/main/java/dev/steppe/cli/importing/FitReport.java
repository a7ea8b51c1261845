package dev.steppe.cli.importing;

import dev.steppe.cli.client.rollout.PlacementFailureText;
import dev.steppe.client.SteppeClient;
import dev.steppe.jobspec.job.Job;
import dev.steppe.wire.plan.FitRequest;
import dev.steppe.wire.plan.JobFit;
import java.util.ArrayList;
import java.util.List;

/** Says which of some jobs would find no room, were all of them started. */
final class FitReport {
  private FitReport() {}

  /** Empty if all fit. */
  static List<String> shortfalls(SteppeClient api, List<Job> jobs) {
    var request =
        new FitRequest(jobs.stream().map(job -> NomadJob.document(job, false)).toList(), null);
    List<String> lines = new ArrayList<>();
    for (JobFit job : api.jobs().fit(request)) {
      String name = "Job \"%s\" in %s".formatted(job.jobId(), job.namespace());
      if (job.nowhere()) {
        lines.add(name + " is suited by no node.");
      }
      job.failedTgAllocs()
          .forEach((group, metrics) -> {
            lines.add(
                "%s has no room for %s of group \"%s\":"
                    .formatted(name, PlacementFailureText.instances(metrics), group));
            PlacementFailureText.byNode(metrics, false).forEach(line -> lines.add("  " + line));
          });
    }
    return lines;
  }
}
