package dev.steppe.client;

import dev.steppe.wire.protocol.ServerLookup;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The servers that a client may ask, with the one that last answered first. */
public final class Servers {

  /** Resolves {@code consul://SERVICE}. It throws an {@link ApiException} if it finds no server. */
  public interface Discovery {
    List<URI> find(ServerLookup lookup);
  }

  private final List<String> configured;
  private final CertificateAuthority authority;
  private final Discovery discovery;
  private List<String> known = List.of();

  /** Takes URLs or {@code consul://SERVICE}, separated by commas. It asks nobody yet. */
  public Servers(String addresses, CertificateAuthority authority, Discovery discovery) {
    this.configured = Stream.of(addresses.split(",", -1)).map(Servers::checked).toList();
    this.authority = authority;
    this.discovery = discovery;
  }

  /** Servers at fixed URLs. */
  public static Servers at(String urls) {
    return new Servers(
        urls,
        new CertificateAuthority(""),
        lookup -> {
          throw new ApiException("There is no Consul in which to find " + lookup.service(), null);
        });
  }

  CertificateAuthority authority() {
    return authority;
  }

  String current() {
    return inOrder().getFirst();
  }

  synchronized List<String> inOrder() {
    if (known.isEmpty()) {
      known = resolve();
    }
    return known;
  }

  synchronized void answered(String server) {
    known = Stream.concat(Stream.of(server), known.stream()).distinct().toList();
  }

  /** Has Consul asked again by the next request. */
  synchronized void noneAnswered() {
    known = List.of();
  }

  private List<String> resolve() {
    var found = new ArrayList<String>();
    var failures = new ArrayList<ApiException>();
    for (String address : configured) {
      try {
        ServerLookup.of(address)
            .map(this::discover)
            .ifPresentOrElse(
                servers -> servers.forEach(server -> found.add(server.toString())),
                () -> found.add(address));
      } catch (ApiException e) {
        failures.add(e);
      }
    }
    if (found.isEmpty()) {
      throw failures.getLast();
    }
    return found;
  }

  private List<URI> discover(ServerLookup lookup) {
    if (!authority.isGiven()) {
      throw new ClientException(lookup.needsAuthority());
    }
    return discovery.find(lookup);
  }

  private static String checked(String given) {
    String address = given.strip();
    if (!address.matches("https?://[^\\s/?#]+(/[^\\s?#]*)?")
        && ServerLookup.of(address).isEmpty()) {
      throw new ClientException(
          "The server's address \"%s\" is not a URL such as http://127.0.0.1:4646. Check -address and NOMAD_ADDR."
              .formatted(address));
    }
    return address.replaceAll("/+$", "");
  }
}
