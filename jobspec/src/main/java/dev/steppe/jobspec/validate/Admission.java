package dev.steppe.jobspec.validate;

import dev.steppe.jobspec.hcl.source.Diagnostic;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.JobFile;
import java.util.List;
import java.util.stream.Stream;

/** The check that validate, plan and run make of every job: is it valid, and can Steppe run it? */
public final class Admission {
  private Admission() {}

  /** What is wrong with the job, then what it needs that Steppe cannot do. */
  public static Findings check(JobFile file) {
    return with(JobValidator.validate(file), UnsupportedFeatures.refusals(file));
  }

  /** As {@link #check(JobFile)}, for a job that came with no text. */
  public static Findings check(Job job) {
    return with(JobValidator.validate(job), UnsupportedFeatures.refusals(job));
  }

  private static Findings with(Findings validation, List<Diagnostic> refusals) {
    return new Findings(
        Stream.concat(validation.errors().stream(), refusals.stream()).toList(),
        validation.warnings());
  }
}
