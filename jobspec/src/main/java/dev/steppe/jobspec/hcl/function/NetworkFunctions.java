package dev.steppe.jobspec.hcl.function;

import static dev.steppe.jobspec.hcl.function.FunctionDefinition.ANY_NUMBER;
import static dev.steppe.jobspec.hcl.function.FunctionDefinition.define;
import static dev.steppe.jobspec.hcl.function.FunctionDefinition.text;

import dev.steppe.jobspec.hcl.value.Converter;
import dev.steppe.jobspec.hcl.value.Value;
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
        text("cidrnetmask", 1, in -> range(in).write(range(in).size().negate())),
        text("cidrsubnet", 3, NetworkFunctions::subnet),
        define("cidrsubnets", 1, ANY_NUMBER, NetworkFunctions::subnets));
  }

  private static Cidr range(Arguments in) {
    in.budget().spend(STEPS_PER_ADDRESS);
    return in.read(0, value -> Cidr.parse(Converter.string(value)));
  }

  private static String host(Arguments in) {
    Cidr range = range(in);
    BigInteger number = in.whole(1);
    BigInteger offset = number.signum() < 0 ? range.size().add(number) : number;
    if (offset.signum() < 0 || offset.compareTo(range.size()) >= 0) {
      throw new ArgumentException(1, "a /" + range.prefix() + " has no host with that number");
    }
    return range.write(range.first().add(offset));
  }

  private static String subnet(Arguments in) {
    Cidr range = range(in);
    int newBits = in.integer(1, 0, mostNewBits(range));
    BigInteger number = in.whole(2);
    if (number.signum() < 0 || number.bitLength() > newBits) {
      throw new ArgumentException(2, "that number does not fit in " + newBits + " bits");
    }
    int prefix = range.prefix() + newBits;
    return new Cidr(
            range.first().add(number.shiftLeft(range.bits() - prefix)), prefix, range.bits())
        .toString();
  }

  private static Value subnets(Arguments in) {
    Cidr range = range(in);
    List<String> subnets = new ArrayList<>();
    BigInteger free = range.first();
    for (int i = 1; i < in.size(); i++) {
      in.budget().spend(STEPS_PER_ADDRESS);
      int prefix = range.prefix() + in.integer(i, 1, mostNewBits(range));
      int hostBits = range.bits() - prefix;
      BigInteger aligned = free.negate().shiftRight(hostBits).negate().shiftLeft(hostBits);
      var subnet = new Cidr(aligned, prefix, range.bits());
      free = aligned.add(subnet.size());
      if (free.compareTo(range.first().add(range.size())) > 0) {
        throw new ArgumentException(i, "the range has no room left for a /" + prefix);
      }
      subnets.add(subnet.toString());
    }
    return CollectionFunctions.strings(subnets);
  }

  private static int mostNewBits(Cidr range) {
    return Math.min(MOST_NEW_BITS, range.bits() - range.prefix());
  }
}
