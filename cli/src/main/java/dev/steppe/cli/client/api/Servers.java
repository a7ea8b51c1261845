package dev.steppe.cli.client.api;

import dev.steppe.cli.client.ClientException;
import dev.steppe.consul.ConsulAccess;
import dev.steppe.consul.ConsulClient;
import dev.steppe.consul.ConsulException;
import dev.steppe.wire.protocol.ServerLookup;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;

/** The servers that a command may ask, with the one that last answered first. */
public final class Servers {

  private final List<String> configured;
  private final Connector connector;
  private final UnaryOperator<String> variables;
  private List<String> known = List.of();

  /**
   * Checks the addresses, and asks nobody yet.
   *
   * @param addresses URLs, or {@code consul://SERVICE}, separated by commas
   * @param authority a PEM file with the authority to trust, or empty
   * @param variables the environment, in which a variable that is not set is empty
   */
  public Servers(String addresses, String authority, UnaryOperator<String> variables) {
    this.configured = Stream.of(addresses.split(",", -1)).map(Servers::checked).toList();
    this.connector = new Connector(authority);
    this.variables = variables;
  }

  Connector connector() {
    return connector;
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
    var trouble = new IOException("it lists no healthy one");
    for (String address : configured) {
      Optional<ServerLookup> lookup = ServerLookup.of(address);
      try {
        found.addAll(lookup.isPresent() ? askConsul(lookup.get()) : List.of(address));
      } catch (IOException | JacksonException | IllegalArgumentException e) {
        trouble =
            e instanceof IOException io
                ? io
                : new IOException("its address or answer is malformed");
      }
    }
    if (found.isEmpty()) {
      throw new ApiException(
          "No server was found in Consul at %s (%s). Check CONSUL_HTTP_ADDR."
              .formatted(consul(), trouble.getMessage()),
          trouble);
    }
    return found;
  }

  private List<String> askConsul(ServerLookup lookup) throws IOException {
    String authority = variables.apply("CONSUL_CACERT");
    try (var access =
        new ConsulAccess(
            new Connector(authority).context(),
            () -> variables.apply("CONSUL_HTTP_TOKEN").strip())) {
      return ServerLookup.servers(
              new ConsulClient(consul(), access).passingInstances(lookup.service()),
              connector.hasAuthority())
          .stream()
          .map(URI::toString)
          .toList();
    } catch (ConsulException e) {
      throw new IOException(e.reason(), e);
    }
  }

  private String consul() {
    String address = variables.apply("CONSUL_HTTP_ADDR").replaceAll("/+$", "");
    if (address.isEmpty()) {
      return "http://127.0.0.1:8500";
    }
    return address.contains("://") ? address : "http://" + address;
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
