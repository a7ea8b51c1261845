package dev.steppe.jobspec.hcl.function;

import static dev.steppe.jobspec.hcl.function.FunctionDefinition.ANY_NUMBER;
import static dev.steppe.jobspec.hcl.function.FunctionDefinition.define;
import static dev.steppe.jobspec.hcl.function.FunctionDefinition.text;

import dev.steppe.jobspec.hcl.value.Converter;
import dev.steppe.jobspec.hcl.value.Value;
import dev.steppe.jobspec.hcl.value.ValueException;
import dev.steppe.jobspec.text.IpRanges;
import inet.ipaddr.IPAddress;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/** Functions of IP address ranges. */
final class NetworkFunctions {
  private static final int MOST_NEW_BITS = 32;
  private static final int STEPS_PER_ADDRESS = 20;

  private NetworkFunctions() {}

  static List<FunctionDefinition> all() {
    return List.of(
        text("cidrhost", 2, NetworkFunctions::host),
        text(
            "cidrnetmask",
            1,
            in -> range(in).getNetworkMask().withoutPrefixLength().toCanonicalString()),
        text("cidrsubnet", 3, NetworkFunctions::subnet),
        define("cidrsubnets", 1, ANY_NUMBER, NetworkFunctions::subnets));
  }

  private static IPAddress range(Arguments in) {
    in.budget().spend(STEPS_PER_ADDRESS);
    return in.read(
        0,
        value ->
            IpRanges.parse(Converter.string(value))
                .filter(IPAddress::isPrefixed)
                .orElseThrow(() ->
                    new ValueException("an address range such as \"10.0.0.0/16\" is required")));
  }

  private static String host(Arguments in) {
    IPAddress range = range(in);
    BigInteger number = in.whole(1);
    BigInteger offset = number.signum() < 0 ? range.getCount().add(number) : number;
    if (offset.signum() < 0 || offset.compareTo(range.getCount()) >= 0) {
      throw new ArgumentException(
          1, "a /" + range.getPrefixLength() + " has no host with that number");
    }
    return addressAt(range, offset);
  }

  private static String subnet(Arguments in) {
    IPAddress range = range(in);
    int newBits = in.integer(1, 0, mostNewBits(range));
    BigInteger number = in.whole(2);
    if (number.signum() < 0 || number.bitLength() > newBits) {
      throw new ArgumentException(2, "that number does not fit in " + newBits + " bits");
    }
    int prefix = range.getPrefixLength() + newBits;
    return addressAt(range, number.shiftLeft(range.getBitCount() - prefix)) + "/" + prefix;
  }

  private static Value subnets(Arguments in) {
    IPAddress range = range(in);
    List<String> subnets = new ArrayList<>();
    BigInteger used = BigInteger.ZERO;
    for (int i = 1; i < in.size(); i++) {
      in.budget().spend(STEPS_PER_ADDRESS);
      int prefix = range.getPrefixLength() + in.integer(i, 1, mostNewBits(range));
      BigInteger size = BigInteger.ONE.shiftLeft(range.getBitCount() - prefix);
      BigInteger aligned = used.add(used.negate().mod(size));
      used = aligned.add(size);
      if (used.compareTo(range.getCount()) > 0) {
        throw new ArgumentException(i, "the range has no room left for a /" + prefix);
      }
      subnets.add(addressAt(range, aligned) + "/" + prefix);
    }
    return CollectionFunctions.strings(subnets);
  }

  private static String addressAt(IPAddress range, BigInteger offset) {
    return range.getLower().withoutPrefixLength().increment(offset).toCanonicalString();
  }

  private static int mostNewBits(IPAddress range) {
    return Math.min(MOST_NEW_BITS, range.getBitCount() - range.getPrefixLength());
  }
}
