package dev.steppe.e2e.soak;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.steppe.testing.HealthWatcher.Instance;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The soak is only as good as its checker, which must notice harm that lasts for one answer. */
class FlapCheckerTest {
  private static final Instance ONE = passing("one");
  private static final Instance TWO = passing("two");

  private final List<List<Instance>> answers = new ArrayList<>(List.of(List.of(ONE, TWO)));
  private final FlapChecker checker = new FlapChecker(() -> answers, 1);

  @Test
  void noticesAnAbsence() {
    notices("one is absent", List.of(TWO));
  }

  @Test
  void noticesAFailingCheck() {
    var failing = new Instance("one", 80, List.of(), Map.of(), Map.of("ready", "critical"));
    notices("one is not passing", List.of(failing, TWO));
  }

  @Test
  void noticesAnInstanceWithoutChecks() {
    var unchecked = new Instance("one", 80, List.of(), Map.of(), Map.of());
    notices("one is not passing", List.of(unchecked, TWO));
  }

  @Test
  void noticesALostTag() {
    checker.expect("one", "primary", true);
    answers.add(List.of(passing("one", "primary"), TWO));
    notices("is undone", List.of(ONE, TWO));
  }

  @Test
  void letsARetiredInstanceLeaveIfEnoughRemain() {
    checker.retire("one");
    checker.retire("two");
    answers.add(List.of(TWO));
    assertThat(checker.check()).isEqualTo(2);
    notices("too few pass", List.of());
  }

  private void notices(String harm, List<Instance> briefly) {
    List<Instance> before = answers.getLast();
    answers.addAll(List.of(briefly, before));
    assertThatIllegalStateException().isThrownBy(checker::check).withMessageContaining(harm);
  }

  private static Instance passing(String id, String... tags) {
    return new Instance(id, 80, List.of(tags), Map.of(), Map.of("ready", "passing"));
  }
}
