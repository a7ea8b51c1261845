package dev.steppe.agent.link;

import dev.steppe.agent.host.LocalConsulAgent;
import dev.steppe.agent.host.TlsSettings;
import dev.steppe.client.NodeClient;
import dev.steppe.wire.protocol.ServerLookup;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The servers to try in turn: those that were named, and those that Consul lists. */
public final class ServerList implements NodeClient.ServerSource {
  private final List<URI> configured;
  private final LocalConsulAgent consul;

  private final Deque<URI> untried = new ArrayDeque<>();

  /** Kept for when Consul is down as well. */
  private final Map<ServerLookup, List<URI>> lastFound = new HashMap<>();

  public ServerList(List<URI> configured, LocalConsulAgent consul, TlsSettings tls) {
    if (consul.address().isEmpty() && configured.stream().anyMatch(ServerList::isLookup)) {
      throw new IllegalArgumentException("To find servers in Consul, set steppe.consul.address");
    }
    for (URI address : configured) {
      Optional<ServerLookup> lookup = ServerLookup.of(address.toString());
      if (lookup.isPresent() && tls.caFile() == null) {
        throw new IllegalArgumentException(lookup.get().needsAuthority());
      }
    }
    this.configured = List.copyOf(configured);
    this.consul = consul;
  }

  public static boolean isLookup(URI address) {
    return ServerLookup.of(address.toString()).isPresent();
  }

  /** The server whose turn it is. After the last, it is the first again. */
  @Override
  public synchronized URI next() throws IOException, InterruptedException {
    if (untried.isEmpty()) {
      for (URI address : configured) {
        Optional<ServerLookup> lookup = ServerLookup.of(address.toString());
        untried.addAll(lookup.isPresent() ? find(lookup.get()) : List.of(address));
      }
    }
    if (untried.isEmpty()) {
      throw new IOException("Consul lists no healthy server for " + configured);
    }
    return untried.removeFirst();
  }

  private List<URI> find(ServerLookup lookup) throws InterruptedException {
    var found = new ArrayList<>(consul.servers(lookup));
    if (!found.isEmpty()) {
      // So that the nodes spread over the servers.
      Collections.shuffle(found);
      lastFound.put(lookup, found);
    }
    return lastFound.getOrDefault(lookup, List.of());
  }
}
