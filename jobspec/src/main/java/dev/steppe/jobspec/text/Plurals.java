package dev.steppe.jobspec.text;

/** Counts in words. */
public final class Plurals {
  private Plurals() {}

  public static String count(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }
}
