package dev.steppe.core.plan;

/** Small pieces of the plan's sentences. */
final class Plurals {

  private Plurals() {}

  static String count(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }
}
