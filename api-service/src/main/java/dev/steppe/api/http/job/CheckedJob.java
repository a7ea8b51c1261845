package dev.steppe.api.http.job;

import dev.steppe.api.http.query.Bodies;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.schedule.Command;
import dev.steppe.jobspec.job.JobFile;
import java.util.List;

/**
 * A job from a request, read and checked in the one way that validate, plan and run share.
 *
 * @param warnings what is odd about the job, but does not stop it from running
 */
public record CheckedJob(JobFile file, List<String> warnings) {

  /** This job, provided that it is the one that the request's path names. */
  public CheckedJob named(String id) {
    if (!file.job().id().equals(id)) {
      throw Bodies.invalid(
          "The path names job \"%s\", but the job's ID is \"%s\".".formatted(id, file.job().id()));
    }
    return this;
  }

  public JobKey key() {
    return new JobKey(file.job().namespace(), file.job().id());
  }

  public Command.Submit command(boolean preserveCounts, boolean preserveResources) {
    return new Command.Submit(
        file.job(), preserveCounts, preserveResources, file.groupsWithoutCount());
  }
}
