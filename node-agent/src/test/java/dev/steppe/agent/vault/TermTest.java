package dev.steppe.agent.vault;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class TermTest {
  private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

  @Test
  void aLeaseIsRenewedAtHalfItsLengthUntilVaultGrantsLess() {
    Term term = Term.granted(ofMinutes(60), true, START);
    assertThat(term.needsRenewal(at(29))).isFalse();
    assertThat(term.needsRenewal(at(30))).isTrue();

    term = term.renewed(ofMinutes(60), at(30));
    assertThat(term.needsReplacing(at(89))).isFalse();

    term = term.renewed(ofMinutes(40), at(60));
    assertThat(term.needsRenewal(at(90))).isFalse();
    assertThat(term.needsReplacing(at(60))).isTrue();
    assertThat(term.ends()).isEqualTo(at(100));
  }

  @Test
  void oneThatAnOutageHasLetRunOutIsReplacedAndNotRenewed() {
    Term term = Term.granted(ofMinutes(60), true, START);

    assertThat(term.needsRenewal(at(60))).isFalse();
    assertThat(term.needsReplacing(at(60))).isTrue();
  }

  @Test
  void oneThatCannotBeRenewedLeavesAThirdForTurns() {
    Term term = Term.granted(ofMinutes(60), false, START);

    assertThat(term.needsReplacing(at(39))).isFalse();
    assertThat(term.needsReplacing(at(40))).isTrue();
    assertThat(Term.granted(Duration.ZERO, true, START).needsReplacing(at(9_999_999))).isFalse();
  }

  private static Instant at(long minutes) {
    return START.plus(ofMinutes(minutes));
  }
}
