package dev.steppe.jobspec.template;

import java.util.function.Supplier;

/** What one rendering may still do. */
final class RenderBudget {
  private static final int MAX_STEPS = 5_000_000;
  private static final int CHARACTERS_PER_STEP = 8;
  private static final int STEPS_PER_ITEM = 4;
  private static final int MAX_DEPTH = 300;

  private long left = MAX_STEPS;
  private int depth;

  void spend(long steps) {
    left -= steps;
    if (left < 0) {
      throw new RenderException("the template takes more than " + MAX_STEPS + " steps");
    }
  }

  void spendOnText(long characters) {
    spend(characters / CHARACTERS_PER_STEP);
  }

  /** For items that are about to be made. */
  void spendOnItems(long items) {
    spend(Math.clamp(items, 0, MAX_STEPS) * (long) STEPS_PER_ITEM);
  }

  /** Does work one level further down, in the template or in a value. */
  <T> T deeper(Supplier<T> work) {
    spend(1);
    if (depth >= MAX_DEPTH) {
      throw new RenderException("templates or values are nested more than " + MAX_DEPTH + " deep");
    }
    depth++;
    try {
      return work.get();
    } finally {
      depth--;
    }
  }
}
