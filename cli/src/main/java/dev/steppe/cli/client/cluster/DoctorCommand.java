package dev.steppe.cli.client.cluster;

import dev.steppe.cli.client.PrefixLookup;
import dev.steppe.cli.client.ReadCommand;
import dev.steppe.cli.client.output.ProblemText;
import dev.steppe.cli.client.output.Span;
import dev.steppe.client.Response;
import dev.steppe.wire.problem.ProblemList;
import dev.steppe.wire.problem.ProblemView;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code steppe doctor}. */
@Command(
    name = "doctor",
    description = "Say what is wrong with the cluster or a job, and why.",
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:Nothing is wrong, as far as the token may see.",
      "1:Error.",
      "2:Something is wrong."
    })
public final class DoctorCommand extends ReadCommand {
  @Parameters(
      arity = "0..1",
      paramLabel = "JOB",
      description = "Only this job. Without it: the nodes, and every namespace unless one is set.")
  @Nullable String job;

  @Override
  protected int run() {
    boolean troubled = warnOfTrouble();
    Response<ProblemList> answer =
        (job == null
                ? api.in(api.namespace().isEmpty() ? "*" : api.namespace()).cluster().problems()
                : api.cluster().problemsOf(PrefixLookup.job(api, job)))
            .fetch();
    ProblemList found = answer.value();
    found.unseen().forEach(screen::warn);
    if (printsJson()) {
      screen.json(answer.json());
    } else if (!found.problems().isEmpty()) {
      new ProblemText(screen).print(found);
    } else if (!troubled) {
      screen.line(
          Span.good(
              found.unseen().isEmpty()
                  ? "No problems."
                  : "No problems in what your token may read."));
    }
    return troubled || found.problems().stream().anyMatch(ProblemView::fault) ? 2 : 0;
  }
}
