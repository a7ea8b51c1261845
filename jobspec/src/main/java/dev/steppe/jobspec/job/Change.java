package dev.steppe.jobspec.job;

import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;

/**
 * One difference between two jobs. It is safe to show and to store: secrets are masked.
 *
 * @param path the field as a job file names it, such as {@code task["web"].env["RELEASE"]}
 * @param before the old value as text; empty when there was none, and for a whole block
 * @param after the new value as text; empty when there is none, and for a whole block
 */
public record Change(String path, Kind kind, String before, String after, Effect effect) {

  /** Whether the field appeared, went or took another value. */
  public enum Kind {
    ADDED,
    DELETED,
    EDITED
  }

  /** The greatest effect among the changes; empty when there are none. */
  public static Optional<Effect> strongest(Collection<Change> changes) {
    return changes.stream().map(Change::effect).max(Comparator.naturalOrder());
  }

  /** The change on one line, such as {@code task["web"].kill_timeout: 5s => 6s}. */
  public String describe() {
    return switch (kind) {
      case ADDED -> after.isEmpty() ? path + " added" : path + ": added " + after;
      case DELETED -> before.isEmpty() ? path + " removed" : path + ": removed " + before;
      case EDITED -> path + ": " + before + " => " + after;
    };
  }
}
