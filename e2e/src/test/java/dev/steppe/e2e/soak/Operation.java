package dev.steppe.e2e.soak;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;

/** The harmless things that a soak does. */
enum Operation {
  RESUBMIT(12),
  EDIT_TAGS(15),
  EDIT_META(10),
  EDIT_CHECK(17),
  RENAME_CHECK(4),
  CHANGE_OTHER_CHECK(8),
  PROMOTE(4),
  TAG_THROUGH_AGENT(12),
  TAG_THROUGH_CATALOG(15),
  KILL_WORKER(1),
  KILL_SERVER(1),
  KILL_AGENT(1);

  private final int percent;

  Operation(int percent) {
    this.percent = percent;
  }

  /** Each kind in its share, in random order. If there is room, each comes at least once. */
  static List<Operation> shuffled(int count, Random random) {
    var deck = new ArrayList<>(List.of(values()));
    while (deck.size() < count) {
      deck.add(furthestBehind(deck, count));
    }
    Collections.shuffle(deck, random);
    return deck.subList(0, count);
  }

  private static Operation furthestBehind(List<Operation> deck, int count) {
    return Collections.max(
        List.of(values()),
        Comparator.comparingLong(
            kind -> (long) kind.percent * count - 100L * Collections.frequency(deck, kind)));
  }
}
