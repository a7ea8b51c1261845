package dev.steppe.jobspec.hcl.function;

import dev.steppe.jobspec.hcl.value.ValueException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A range of IP addresses.
 *
 * @param bits 32 for IPv4, 128 for IPv6
 */
record Cidr(BigInteger first, int prefix, int bits) {
  private static final Pattern FORM = Pattern.compile("([0-9a-fA-F:.]{2,45})/(\\d{1,3})");
  private static final Pattern OCTET = Pattern.compile("25[0-5]|(2[0-4]|1\\d|[1-9])?\\d");
  private static final Pattern GROUP = Pattern.compile("\\p{XDigit}{1,4}");
  private static final int GROUPS = 8;

  /** Reads a range such as 10.1.2.3/16, dropping the bits of the host. */
  static Cidr parse(String text) {
    Matcher form = FORM.matcher(text);
    require(form.matches());
    boolean v6 = form.group(1).contains(":");
    int bits = v6 ? 128 : 32;
    int prefix = Integer.parseInt(form.group(2));
    require(prefix <= bits);
    BigInteger address =
        v6
            ? number(groups(form.group(1)), GROUPS, GROUP, 16)
            : number(split(form.group(1), "\\."), 4, OCTET, 8);
    return new Cidr(address.shiftRight(bits - prefix).shiftLeft(bits - prefix), prefix, bits);
  }

  private static List<String> groups(String address) {
    int gap = address.indexOf("::");
    if (gap < 0) {
      return split(address, ":");
    }
    List<String> groups = new ArrayList<>(split(address.substring(0, gap), ":"));
    List<String> after = split(address.substring(gap + 2), ":");
    groups.addAll(Collections.nCopies(Math.max(1, GROUPS - groups.size() - after.size()), "0"));
    groups.addAll(after);
    return groups;
  }

  private static List<String> split(String text, String separator) {
    return text.isEmpty() ? List.of() : List.of(text.split(separator, -1));
  }

  private static BigInteger number(List<String> parts, int count, Pattern form, int bitsEach) {
    require(parts.size() == count && parts.stream().allMatch(form.asMatchPredicate()));
    BigInteger number = BigInteger.ZERO;
    for (String part : parts) {
      number = number.shiftLeft(bitsEach).or(new BigInteger(part, bitsEach == 8 ? 10 : 16));
    }
    return number;
  }

  private static void require(boolean valid) {
    if (!valid) {
      throw new ValueException("an address range such as \"10.0.0.0/16\" is required");
    }
  }

  BigInteger size() {
    return BigInteger.ONE.shiftLeft(bits - prefix);
  }

  /** Writes an address of this range's family; for IPv6, as RFC 5952 says. */
  String write(BigInteger address) {
    int bitsEach = bits == 32 ? 8 : 16;
    List<String> parts = new ArrayList<>();
    for (int shift = bits - bitsEach; shift >= 0; shift -= bitsEach) {
      parts.add(
          Integer.toString(
              address.shiftRight(shift).intValue() & ((1 << bitsEach) - 1), bits == 32 ? 10 : 16));
    }
    if (bits == 32) {
      return String.join(".", parts);
    }
    for (int zeros = GROUPS; zeros >= 2; zeros--) {
      int gap = Collections.indexOfSubList(parts, Collections.nCopies(zeros, "0"));
      if (gap >= 0) {
        return String.join(":", parts.subList(0, gap))
            + "::"
            + String.join(":", parts.subList(gap + zeros, GROUPS));
      }
    }
    return String.join(":", parts);
  }

  @Override
  public String toString() {
    return write(first) + "/" + prefix;
  }
}
