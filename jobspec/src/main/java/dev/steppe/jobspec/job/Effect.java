package dev.steppe.jobspec.job;

/** What a changed field does to running allocations, from least to most. */
public enum Effect {
  /** Only the stored job changes; allocations are left alone. */
  STORED("stored only"),
  /** Allocations take the new value without a restart. */
  IN_PLACE("in place"),
  /** As {@link #IN_PLACE}, in health-gated batches, because the change can alter health. */
  HEALTH_GATED("in place, in health-gated batches"),
  /** As {@link #IN_PLACE} where the node still qualifies; elsewhere the allocation is replaced. */
  IN_PLACE_IF_FITS("in place if the node still fits"),
  /** Allocations are replaced by new ones. */
  REPLACE("replace");

  private final String description;

  Effect(String description) {
    this.description = description;
  }

  /** The effect in words, for plans and the reference. */
  public String description() {
    return description;
  }

  /** The greater of the two. */
  public Effect max(Effect other) {
    return compareTo(other) >= 0 ? this : other;
  }
}
