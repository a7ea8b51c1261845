package dev.steppe.jobspec.version;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** A dotted version number with an optional pre-release part, ordered as in Semantic Versioning. */
record Version(List<BigInteger> numbers, List<String> preRelease) {

  private static final int MAX_LENGTH = 256;
  private static final Pattern LOOSE =
      Pattern.compile(
          "v?([0-9]+(?:\\.[0-9]+)*+)-?([0-9A-Za-z~][0-9A-Za-z~.-]*)?(?:\\+[0-9A-Za-z~.-]+)?");
  private static final Pattern STRICT =
      Pattern.compile("v?([0-9]+(?:\\.[0-9]+)*+)(?:-([0-9A-Za-z~.-]+))?(?:\\+[0-9A-Za-z~.-]+)?");

  /** Unless {@code strict}, the hyphen before the pre-release may be left out: {@code 1.2rc1}. */
  static Optional<Version> parse(String text, boolean strict) {
    var matcher = (strict ? STRICT : LOOSE).matcher(text);
    if (text.length() > MAX_LENGTH || !matcher.matches()) {
      return Optional.empty();
    }
    String preRelease = matcher.group(2);
    return Optional.of(
        new Version(
            Arrays.stream(matcher.group(1).split("\\.")).map(BigInteger::new).toList(),
            preRelease == null ? List.of() : List.of(preRelease.split("\\."))));
  }

  boolean isPreRelease() {
    return !preRelease.isEmpty();
  }

  int compare(Version other) {
    int order = compareNumbers(other, Math.max(numbers.size(), other.numbers.size()));
    if (order != 0) {
      return order;
    }
    if (!isPreRelease() || !other.isPreRelease()) {
      return Boolean.compare(other.isPreRelease(), isPreRelease());
    }
    for (int i = 0; order == 0 && i < Math.min(preRelease.size(), other.preRelease.size()); i++) {
      order = compareIdentifiers(preRelease.get(i), other.preRelease.get(i));
    }
    return order != 0 ? order : Integer.compare(preRelease.size(), other.preRelease.size());
  }

  /** Compares the first {@code count} numbers, of which a missing one is zero. */
  int compareNumbers(Version other, int count) {
    int order = 0;
    for (int i = 0; order == 0 && i < count; i++) {
      order = number(i).compareTo(other.number(i));
    }
    return order;
  }

  private BigInteger number(int index) {
    return index < numbers.size() ? numbers.get(index) : BigInteger.ZERO;
  }

  private static int compareIdentifiers(String left, String right) {
    if (isNumber(left) && isNumber(right)) {
      return new BigInteger(left).compareTo(new BigInteger(right));
    }
    return isNumber(left) == isNumber(right) ? left.compareTo(right) : isNumber(left) ? -1 : 1;
  }

  private static boolean isNumber(String identifier) {
    return !identifier.isEmpty() && identifier.chars().allMatch(Character::isDigit);
  }
}
