package dev.steppe.wire.protocol;

import static java.util.Objects.requireNonNull;

import dev.steppe.core.cluster.NodeProfile;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * An agent announcing its node.
 *
 * @param listenerUrl where servers ask it for logs and files, presenting {@code listenerToken}
 * @param listenerCertificate in PEM form, the only one to trust there; if absent, the servers'
 *     authority vouches
 * @param cluster the cluster whose allocations it is running, if any; no other may accept it
 * @param joinToken what lets a node in that the cluster does not know yet
 */
public record NodeRegistration(
    NodeProfile profile,
    String listenerUrl,
    String listenerToken,
    @Nullable String listenerCertificate,
    @Nullable UUID cluster,
    @Nullable String joinToken) {

  public NodeRegistration {
    requireNonNull(profile, "profile");
    requireNonNull(listenerUrl, "listenerUrl");
    requireNonNull(listenerToken, "listenerToken");
  }

  @Override
  public String toString() {
    return "Registration of " + profile.name();
  }
}
