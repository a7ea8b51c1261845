package dev.steppe.api.job;

import dev.steppe.core.job.Job;

/** The stored form of a job, which core defines. */
final class JobDocuments {
  private JobDocuments() {}

  static String write(Job job) {
    return dev.steppe.core.job.read.StoredJob.write(job);
  }

  static Job read(String json) {
    return dev.steppe.core.job.read.StoredJob.read(json);
  }
}
