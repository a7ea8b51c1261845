package dev.steppe.jobspec.text;

import inet.ipaddr.IPAddress;
import inet.ipaddr.IPAddressString;
import inet.ipaddr.IPAddressStringParameters;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads IP addresses and CIDR ranges. */
public final class IpRanges {
  /** None of the library's wildcards, masks, zones or spaces. */
  private static final Pattern PLAIN = Pattern.compile("[\\p{XDigit}:.]{2,45}(/\\d{1,3})?");

  private static final IPAddressStringParameters STRICT =
      new IPAddressStringParameters.Builder()
          .allow_inet_aton(false)
          .allowSingleSegment(false)
          .getIPv4AddressParametersBuilder()
          .allowLeadingZeros(false)
          .getParentBuilder()
          .getIPv6AddressParametersBuilder()
          .allowUnlimitedLeadingZeros(false)
          .getParentBuilder()
          .toParams();

  private IpRanges() {}

  /** A range such as 10.1.2.3/16, without the bits of the host; or a single address. */
  public static Optional<IPAddress> parse(String text) {
    return Optional.of(text)
        .filter(PLAIN.asMatchPredicate())
        .map(plain -> new IPAddressString(plain, STRICT).getAddress())
        .map(IPAddress::toPrefixBlock);
  }
}
