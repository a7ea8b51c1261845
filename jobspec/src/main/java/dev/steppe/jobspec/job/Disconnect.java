package dev.steppe.jobspec.job;

import java.time.Duration;

/** What happens to a group's allocations when their node stops answering. */
public record Disconnect(
    @Field(implied = "0s", doc = "How long they count as unknown before they are lost.")
        Duration lostAfter,
    @Field(byDefault = "true", doc = "Whether replacements start meanwhile.") boolean replace,
    @Field(byDefault = "best_score", doc = "Which one stays when the node returns.")
        Reconcile reconcile,
    @Field(
            implied = "0s",
            doc = "How long a node that is cut off keeps them running; 0 is for ever.")
        Duration stopOnClientAfter) {

  /** Which of an allocation and its replacement stays when the node returns. */
  public enum Reconcile {
    BEST_SCORE,
    KEEP_ORIGINAL,
    KEEP_REPLACEMENT,
    LONGEST_RUNNING
  }
}
