package dev.steppe.ui.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LineMergeTest {
  /** Each character is a line, and {@code <}, {@code =} and {@code >} are the markers. */
  @ParameterizedTest
  @CsvSource({
    "abcd, aXcd, abYd, aXYd",
    "abcde, XbcdZ, abYde, XbYdZ",
    "abcd, acd, abcdY, acdY",
    "abcd, aXbcd, aYcd, aXYcd",
    "abcd, aXcd, aYcd, a<X=Y>cd",
    "abcd, ad, abYd, a<=bY>d",
    "ab, aXb, aYb, a<X=Y>b"
  })
  void joinsTwoEdits(String base, String yours, String theirs, String merged) {
    assertThat(
            LineMerge.of(text(base), text(yours), text(theirs)).replaceAll("(?m)^(.).*\n?", "$1"))
        .isEqualTo(merged);
  }

  @Test
  void anEditThatStandsAloneOrIsMadeTwiceComesOutAsItIs() {
    var random = new Random(23);
    for (int round = 0; round < 2000; round++) {
      String base = text(random);
      String edit = text(random);
      assertThat(LineMerge.of(base, edit, base)).isEqualTo(edit);
      assertThat(LineMerge.of(base, base, edit)).isEqualTo(edit);
      assertThat(LineMerge.of(base, edit, edit)).isEqualTo(edit);
    }
  }

  private static String text(String letters) {
    return String.join("\n", letters.split("", letters.length()));
  }

  private static String text(Random random) {
    return random
        .ints(random.nextInt(9), 0, 4)
        .mapToObj(String::valueOf)
        .collect(Collectors.joining("\n"));
  }
}
