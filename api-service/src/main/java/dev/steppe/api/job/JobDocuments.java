package dev.steppe.api.job;

import dev.steppe.jobspec.job.Job;

/** The stored form of a job, which core defines. */
final class JobDocuments {
  private JobDocuments() {}

  static String write(Job job) {
    return dev.steppe.jobspec.read.JobFormat.write(job);
  }

  static Job read(String json) {
    return dev.steppe.jobspec.read.JobFormat.read(json);
  }
}
