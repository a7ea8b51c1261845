package dev.steppe.api.http.job;

import dev.steppe.api.http.diff.JobDiffView;
import dev.steppe.api.http.json.JobDocument;
import dev.steppe.api.http.json.Wire;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job's history, newest first.
 *
 * @param diffs if asked for, what each version changed from the one after it in the list
 */
@Wire
public record JobVersionsResponse(List<JobDocument> versions, @Nullable List<JobDiffView> diffs) {}
