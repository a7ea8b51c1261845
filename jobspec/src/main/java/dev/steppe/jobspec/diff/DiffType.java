package dev.steppe.jobspec.diff;

/** How one part of a job differs. */
public enum DiffType {
  NONE("None"),
  ADDED("Added"),
  DELETED("Deleted"),
  EDITED("Edited");

  private final String wireName;

  DiffType(String wireName) {
    this.wireName = wireName;
  }

  /** The name in Nomad's API. */
  public String wireName() {
    return wireName;
  }
}
