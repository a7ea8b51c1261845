package dev.steppe.jobspec.schema;

import dev.steppe.jobspec.hcl.source.Diagnostic;
import dev.steppe.jobspec.hcl.source.DiagnosticsException;
import dev.steppe.jobspec.hcl.source.Range;
import dev.steppe.jobspec.job.Limits;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Collects what is wrong with a job, up to {@link Limits#ERRORS}, so that all is told at once. */
public final class Problems {
  private final Set<Diagnostic> found = new LinkedHashSet<>();
  private boolean overflowed;

  public void add(String summary, String detail, @Nullable Range range) {
    add(new Diagnostic(summary, detail, range));
  }

  public void add(Diagnostic problem) {
    if (isFull()) {
      overflowed = true;
    } else {
      found.add(problem);
    }
  }

  /** Whether further problems will only be counted as "more". */
  public boolean isFull() {
    return found.size() >= Limits.ERRORS;
  }

  /** Whether a problem has been left out, so that looking for more is of no use. */
  public boolean hasOverflowed() {
    return overflowed;
  }

  public boolean isEmpty() {
    return found.isEmpty();
  }

  /** The problems in the order of the source; those with no place come last. */
  public List<Diagnostic> list() {
    var sorted = new ArrayList<>(found);
    sorted.sort(
        Comparator.comparingInt(d -> d.range() == null ? Integer.MAX_VALUE : d.range().start()));
    if (overflowed) {
      sorted.add(
          new Diagnostic(
              "Too many problems", "Only the first " + Limits.ERRORS + " are shown.", null));
    }
    return List.copyOf(sorted);
  }

  public void throwIfAny() {
    if (!isEmpty()) {
      throw new DiagnosticsException(list());
    }
  }
}
