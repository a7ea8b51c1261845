package dev.steppe.sync.worker;

import java.math.BigInteger;
import java.net.InetAddress;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * Where a worker may send its Consul token. A node names the address, so its word is not enough.
 */
final class AllowedAddresses {
  static final String SETTING = "steppe.consul.allowed-addresses";

  private final List<Predicate<URI>> rules = new ArrayList<>();

  private AllowedAddresses() {}

  /** For a worker with no token to lose. */
  static AllowedAddresses any() {
    var allowed = new AllowedAddresses();
    allowed.rules.add(_ -> true);
    return allowed;
  }

  /**
   * Allows those that are named.
   *
   * @param entries each a host, with or without a scheme and a port, or a network in CIDR form
   * @param ownAuthority whether TLS trusts Consul's CA alone, which then vouches for any https URL
   */
  static AllowedAddresses of(List<String> entries, boolean ownAuthority) {
    var allowed = new AllowedAddresses();
    allowed.rules.add(url -> ownAuthority && "https".equalsIgnoreCase(url.getScheme()));
    for (String entry : entries) {
      try {
        allowed.rules.add(entry.matches("[^/]+/\\d+") ? network(entry) : host(entry));
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(
            "%s takes hosts like consul.internal:8500 and networks like 10.0.0.0/24, not \"%s\""
                .formatted(SETTING, entry));
      }
    }
    return allowed;
  }

  boolean allows(String url) {
    try {
      URI address = URI.create(url);
      return rules.stream().anyMatch(rule -> rule.test(address));
    } catch (IllegalArgumentException malformed) {
      return false;
    }
  }

  private static Predicate<URI> host(String entry) {
    URI named = URI.create(entry.contains("://") ? entry : "//" + entry);
    if (named.getHost() == null || !named.getPath().matches("/?")) {
      throw new IllegalArgumentException();
    }
    return url ->
        named.getHost().equalsIgnoreCase(url.getHost())
            && (named.getPort() < 0 || named.getPort() == url.getPort())
            && (named.getScheme() == null || named.getScheme().equalsIgnoreCase(url.getScheme()));
  }

  /** Holds no names, since a name may lead elsewhere by the time it is used. */
  private static Predicate<URI> network(String entry) {
    int slash = entry.indexOf('/');
    byte[] base = InetAddress.ofLiteral(entry.substring(0, slash)).getAddress();
    int hostBits = base.length * Byte.SIZE - Integer.parseInt(entry.substring(slash + 1));
    if (hostBits < 0) {
      throw new IllegalArgumentException();
    }
    return url -> {
      try {
        byte[] address = InetAddress.ofLiteral(String.valueOf(url.getHost())).getAddress();
        return address.length == base.length
            && new BigInteger(1, address).xor(new BigInteger(1, base)).bitLength() <= hostBits;
      } catch (IllegalArgumentException aName) {
        return false;
      }
    };
  }
}
