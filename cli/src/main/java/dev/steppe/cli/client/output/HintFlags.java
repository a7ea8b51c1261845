package dev.steppe.cli.client.output;

import java.util.List;
import java.util.stream.Stream;

/**
 * The flags that a suggested command needs to reach what this one did. A token is never repeated.
 *
 * @param servers those of this command's own flags that say where the servers are
 * @param address where this command finds the servers, however it was told
 * @param usualNamespace the one that a command is in without a flag
 */
public record HintFlags(List<String> servers, String address, String usualNamespace) {
  List<String> toReach(String namespace) {
    return namespace.isEmpty() || namespace.equals(usualNamespace)
        ? servers
        : Stream.concat(servers.stream(), Stream.of("-namespace=" + namespace)).toList();
  }
}
