package dev.steppe.wire.problem;

import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.Problem;
import dev.steppe.wire.json.Wire;
import dev.steppe.wire.json.WireNames;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;

/**
 * Something that is wrong, or that waits for a person. Fields that do not apply are empty.
 *
 * @param kind for programs, such as {@code crash-loop}
 * @param title the same for people
 * @param fault false for what only waits for a person
 * @param output empty unless the caller may read the task's logs
 */
@Wire
public record ProblemView(
    String kind,
    String title,
    boolean fault,
    String cause,
    String output,
    String namespace,
    String jobId,
    String taskGroup,
    String allocId,
    String allocName,
    String task,
    String nodeId,
    String deploymentId) {

  public static List<ProblemView> of(List<Problem> problems, Predicate<String> readsLogsIn) {
    return problems.stream().map(problem -> of(problem, readsLogsIn)).toList();
  }

  private static ProblemView of(Problem problem, Predicate<String> readsLogsIn) {
    JobKey job = problem.job();
    Problem.Instance instance = problem.instance();
    return new ProblemView(
        WireNames.of(problem.kind()),
        problem.kind().words(),
        problem.kind().isFault(),
        problem.cause(),
        job != null && readsLogsIn.test(job.namespace()) ? problem.output() : "",
        job == null ? "" : job.namespace(),
        job == null ? "" : job.id(),
        problem.group(),
        instance == null ? "" : instance.id().toString(),
        instance == null ? "" : instance.name(),
        instance == null ? "" : instance.task(),
        Objects.toString(problem.node(), ""),
        Objects.toString(problem.deployment(), ""));
  }
}
