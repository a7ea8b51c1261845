package dev.steppe.cli.importing;

import dev.steppe.client.SteppeClient;
import dev.steppe.jobspec.job.Job;
import dev.steppe.wire.job.Submission;
import dev.steppe.wire.job.SubmissionView;
import dev.steppe.wire.json.JobDocument;
import java.util.Optional;

/**
 * What Steppe has under the ID of one of Nomad's jobs.
 *
 * @param job as it is while it runs
 */
record JobCopy(Job job, boolean stopped, long index, Submission source) {
  static Optional<JobCopy> read(SteppeClient api, String id) {
    return api.jobs()
        .info(id)
        .find()
        .map(JobDocument::json)
        .map(json -> {
          SubmissionView text = api.jobs().submission(id, json.path("Version").asLong()).get();
          return new JobCopy(
              NomadJob.parse(json),
              json.path("Stop").asBoolean(),
              json.path("JobModifyIndex").asLong(),
              new Submission(text.source(), text.format(), text.variableFlags(), text.variables()));
        });
  }
}
