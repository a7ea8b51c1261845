package dev.steppe.core.plan;

import java.util.ArrayList;
import java.util.List;

/**
 * What the whole rollout asks for, in the terms of Nomad's {@code DesiredTGUpdates}. It includes
 * what would find no node. Each instance counts once: a canary stands for the replacement of the
 * instance that it supersedes, as a destructive update does.
 *
 * @param ignore instances that are left as they are
 */
public record Totals(
    int place, int canary, int destructive, int inPlace, int migrate, int stop, int ignore) {

  public static final Totals NONE = new Totals(0, 0, 0, 0, 0, 0, 0);

  public Totals plus(Totals other) {
    return new Totals(
        place + other.place,
        canary + other.canary,
        destructive + other.destructive,
        inPlace + other.inPlace,
        migrate + other.migrate,
        stop + other.stop,
        ignore + other.ignore);
  }

  /** Such as {@code 1 canary, 2 replaced}. */
  public String describe() {
    List<String> parts = new ArrayList<>();
    add(parts, place, "created");
    add(parts, canary, canary == 1 ? "canary" : "canaries");
    add(parts, destructive, "replaced");
    add(parts, inPlace, "updated in place");
    add(parts, migrate, "migrated");
    add(parts, stop, "stopped");
    add(parts, ignore, "unchanged");
    return parts.isEmpty() ? "no instances" : String.join(", ", parts);
  }

  private static void add(List<String> parts, int count, String what) {
    if (count > 0) {
      parts.add(count + " " + what);
    }
  }
}
