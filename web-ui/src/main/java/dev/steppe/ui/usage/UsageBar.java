package dev.steppe.ui.usage;

import dev.steppe.ui.page.Gauge;
import dev.steppe.ui.page.Unit;

/**
 * What is in use against what is reserved.
 *
 * @param used in percent of the bar's length; likewise {@code reserved}
 * @param strained whether nine tenths of what may be used are
 */
record UsageBar(
    String name, String amount, String against, long used, long reserved, boolean strained) {

  /** A task can use more than it has reserved, so the bar leaves room beyond that. */
  static UsageBar ofTask(String name, Unit unit, long used, long reserved) {
    long length = Math.max(used, reserved * 5 / 4);
    return new UsageBar(
        name,
        unit.words(used),
        "used of %s reserved".formatted(unit.words(reserved)),
        percent(used, length),
        percent(reserved, length),
        percent(used, reserved) >= 90);
  }

  /** The whole machine's use, which can exceed what it offers to tasks. */
  static UsageBar ofNode(Gauge reserved, Unit unit, long used) {
    long length = Math.max(used, reserved.total());
    return new UsageBar(
        reserved.name(),
        unit.words(used),
        "used; %s reserved".formatted(reserved.words()),
        percent(used, length),
        percent(reserved.used(), length),
        percent(used, length) >= 90);
  }

  private static long percent(long part, long whole) {
    return Math.ceilDiv(100 * part, Math.max(1, whole));
  }
}
