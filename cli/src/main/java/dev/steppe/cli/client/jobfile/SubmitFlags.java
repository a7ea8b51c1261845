package dev.steppe.cli.client.jobfile;

import dev.steppe.wire.job.RegisterRequest;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that plan and run share, so that a plan can be of exactly the run to come. */
public final class SubmitFlags {
  @Option(
      names = "-check-index",
      paramLabel = "INDEX",
      description = "Go ahead only if the job's modify index is this; 0 means that it must be new.")
  @Nullable Long checkIndex;

  @Option(
      names = "-preserve-counts",
      description = "Keep the counts that existing groups have now.")
  boolean preserveCounts;

  @Option(
      names = "-preserve-resources",
      description = "Keep the resources that existing tasks have now.")
  boolean preserveResources;

  public boolean checksIndex() {
    return checkIndex != null;
  }

  public RegisterRequest register(LocalJob job, @Nullable String planDigest) {
    return new RegisterRequest(
        job.document(),
        job.submission(),
        checkIndex != null,
        Objects.requireNonNullElse(checkIndex, 0L),
        preserveCounts,
        preserveResources,
        0,
        planDigest);
  }
}
