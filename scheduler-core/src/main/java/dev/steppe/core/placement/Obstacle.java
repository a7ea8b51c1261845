package dev.steppe.core.placement;

/**
 * One thing that rules a node out.
 *
 * @param rule the same on every node that it rules out, such as {@code ${meta.rack} = r1} or {@code
 *     memory}
 * @param detail the values on this node, such as {@code needs 512 MB, 100 of 1024 MB free}
 */
public record Obstacle(Kind kind, String rule, String detail) {

  public enum Kind {
    /** The node takes no work, or is outside the job's datacenters or pool. */
    UNAVAILABLE,
    /** The node breaks a constraint, or lacks a driver or a Consul agent. */
    FILTERED,
    /** The node would do, if it had the room. */
    EXHAUSTED
  }

  static Obstacle unavailable(String rule, String detail) {
    return new Obstacle(Kind.UNAVAILABLE, rule, detail);
  }

  static Obstacle filtered(String rule, String detail) {
    return new Obstacle(Kind.FILTERED, rule, detail);
  }

  static Obstacle exhausted(String rule, String detail) {
    return new Obstacle(Kind.EXHAUSTED, rule, detail);
  }

  public String describe() {
    return rule + ": " + detail;
  }
}
