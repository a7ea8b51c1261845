package dev.steppe.wire.job;

import dev.steppe.wire.json.JobDocument;
import dev.steppe.wire.json.Wire;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job's history, newest first.
 *
 * @param diffs if asked for, what each version changed from the one after it in the list
 * @param origins (Steppe) who made each version, and why
 */
@Wire
public record JobVersionsResponse(
    List<JobDocument> versions,
    @Nullable List<JobDiffView> diffs,
    @Nullable List<VersionOrigin> origins) {

  /** {@code author} is empty if it is not known. */
  @Wire
  public record VersionOrigin(String author, String reason) {}
}
