package dev.steppe.api.job;

import dev.steppe.api.platform.web.Responses;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.core.cluster.JobState;
import dev.steppe.jobspec.text.Hints;
import dev.steppe.wire.job.JobWriteResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.http.ResponseEntity;

/** Says what a change of a job did. */
public final class JobWriteResponses {
  private JobWriteResponses() {}

  /** The answer to a register. A job that only launches others has no evaluation to follow. */
  public static ResponseEntity<JobWriteResponse> registered(
      CommandResult result, List<String> warnings) {
    boolean parent = result.outcome().state().current().job().isParent();
    List<String> lines = Stream.concat(unchanged(result).stream(), warnings.stream()).toList();
    return response(result, parent ? "" : result.evaluation().toString(), lines);
  }

  /** The answer to a request that was meant to make a new version. */
  static ResponseEntity<JobWriteResponse> answer(CommandResult result) {
    return response(result, result.evaluation().toString(), unchanged(result));
  }

  /** The answer to a request that leaves the version as it is. */
  static ResponseEntity<JobWriteResponse> done(CommandResult result) {
    return response(result, result.evaluation().toString(), List.of());
  }

  /** The answer to a purge, which is a change even if the job had already been stopped. */
  public static ResponseEntity<JobWriteResponse> purged(CommandResult result) {
    long index = result.index();
    return Responses.at(
        index,
        new JobWriteResponse(
            result.evaluation().toString(), index, index, index, "", false, null, ""));
  }

  /** The answer to a scale that only left a note. */
  static ResponseEntity<JobWriteResponse> noted(long index, StoredJob job) {
    return Responses.at(
        index,
        new JobWriteResponse(
            "", 0, job.jobModifyIndex(), index, "", true, job.version().value().number(), ""));
  }

  /** The answer to stopping a job that does not exist, which is no error in Nomad. */
  static ResponseEntity<JobWriteResponse> absent() {
    return Responses.at(0, new JobWriteResponse("", 0, 0, 0, "", true, null, ""));
  }

  private static ResponseEntity<JobWriteResponse> response(
      CommandResult result, String evalId, List<String> warnings) {
    JobState state = result.outcome().state();
    String deployment = unfinished(state).map(it -> it.id().toString()).orElse("");
    return Responses.at(
        result.index(),
        new JobWriteResponse(
            evalId,
            evalId.isEmpty() ? 0 : result.index(),
            result.jobModifyIndex(),
            result.index(),
            String.join("\n", warnings),
            result.noChanges(),
            state.current().number(),
            deployment));
  }

  private static List<String> unchanged(CommandResult result) {
    if (result.newVersion()) {
      return List.of();
    }
    JobState state = result.outcome().state();
    List<String> lines = new ArrayList<>();
    lines.add(
        result.noChanges()
            ? "Job \"%s\" has no changes, and stays at version %d."
                .formatted(state.key().id(), state.current().number())
            : "Job \"%s\" stays at version %d, and its instances are being brought in line with it."
                .formatted(state.key().id(), state.current().number()));
    if (unfinished(state).filter(it -> !it.active()).isPresent()) {
      lines.add(
          "This version's deployment failed. `%s` tries it again."
              .formatted(Hints.in(state.key().namespace(), "job redeploy", state.key().id())));
    }
    result
        .outcome()
        .unplaced()
        .forEach((group, unplaced) ->
            lines.add(
                "Group \"%s\" still waits for room: %s."
                    .formatted(group, unplaced.failure().summary())));
    return lines;
  }

  /** The current version's deployment, if it is under way or has failed. */
  private static Optional<Deployment> unfinished(JobState state) {
    return Optional.ofNullable(state.deployment())
        .filter(it -> it.version() == state.current().number())
        .filter(it -> it.active() || it.status() == Deployment.Status.FAILED);
  }
}
