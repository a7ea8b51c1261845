package dev.steppe.ui.page;

import java.util.Locale;

/** What CPU, memory and disk are counted in. */
public enum Unit {
  MHZ(1000, "MHz", "GHz"),
  MB(1024, "MB", "GB");

  private final int step;
  private final String small;
  private final String large;

  Unit(int step, String small, String large) {
    this.step = step;
    this.small = small;
    this.large = large;
  }

  public String words(long amount) {
    return amount < step
        ? amount + " " + small
        : String.format(Locale.ROOT, "%.1f %s", (double) amount / step, large);
  }
}
