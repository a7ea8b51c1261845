package dev.steppe.e2e.soak;

import dev.steppe.testing.HealthWatcher.Instance;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Checks every answer that a watcher of one service gets. Once an instance has passed, it must be
 * there and passing in each, until a promotion retires it. Once an outside edit has shown, it must
 * show in each.
 */
final class FlapChecker {
  private record Tag(String instance, String name) {}

  private final Supplier<List<List<Instance>>> answers;
  private final int count;
  private final Set<String> healthy = new HashSet<>();
  private final Set<String> retired = new HashSet<>();

  /** Outside edits, as whether the tag is to be there. */
  private final Map<Tag, Boolean> edits = new HashMap<>();

  private final Set<Tag> shown = new HashSet<>();
  private int checked;

  FlapChecker(Supplier<List<List<Instance>>> answers, int count) {
    this.answers = answers;
    this.count = count;
  }

  /** From now on this instance may leave. While it stays, it must still pass. */
  void retire(String instance) {
    check();
    retired.add(instance);
  }

  /** Call it just before the edit is made. */
  void expect(String instance, String tag, boolean present) {
    check();
    edits.put(new Tag(instance, tag), present);
    shown.remove(new Tag(instance, tag));
  }

  /** These tags, after the outside edits of this instance. */
  Set<String> edited(String instance, List<String> jobTags) {
    Set<String> tags = new HashSet<>(jobTags);
    edits.forEach((tag, present) -> {
      if (tag.instance().equals(instance)) {
        var _ = present ? tags.add(tag.name()) : tags.remove(tag.name());
      }
    });
    return tags;
  }

  /** Checks the answers that are new, and returns how many there have been in all. */
  int check() {
    List<List<Instance>> all = answers.get();
    for (; checked < all.size(); checked++) {
      check(all.get(checked));
    }
    return checked;
  }

  private void check(List<Instance> answer) {
    Map<String, Instance> present = new HashMap<>();
    answer.forEach(instance -> present.put(instance.id(), instance));
    answer.stream().filter(FlapChecker::passes).map(Instance::id).forEach(healthy::add);
    for (String id : healthy) {
      Instance instance = present.get(id);
      require(instance != null || retired.contains(id), id + " is absent", answer);
      require(instance == null || passes(instance), id + " is not passing", answer);
    }
    require(answer.stream().filter(FlapChecker::passes).count() >= count, "too few pass", answer);
    edits.forEach((tag, wanted) -> {
      Instance instance = present.get(tag.instance());
      if (instance != null && instance.tags().contains(tag.name()) == wanted) {
        shown.add(tag);
      } else if (instance != null) {
        require(!shown.contains(tag), "the outside edit of " + tag + " is undone", answer);
      }
    });
  }

  static boolean passes(Instance instance) {
    return instance.passing() && !instance.checks().isEmpty();
  }

  // Not an AssertionError, which a wait would take for "not yet".
  private void require(boolean holds, String otherwise, List<Instance> answer) {
    if (!holds) {
      throw new IllegalStateException(
          "In Consul's answer %d, %s: %s".formatted(checked, otherwise, answer));
    }
  }
}
