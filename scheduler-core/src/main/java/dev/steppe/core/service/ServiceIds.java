package dev.steppe.core.service;

import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The IDs that one cluster gives to services and checks. They are safe in a URL as they are. */
public final class ServiceIds {
  private static final int MAX_NAME_LENGTH = 63;

  // The whole shape, since other tools name their entries after the service that they belong to.
  private static final Pattern AFTER_PREFIX =
      Pattern.compile(
          "([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})-[\\w-]*-[0-9a-f]{8}(?:-sidecar-proxy)?");

  private final String prefix;

  public ServiceIds(UUID cluster) {
    prefix = "_steppe-" + Digest.of(10, cluster.toString()) + "-";
  }

  /** The allocation that an ID was made for, if this cluster made it. No other may be touched. */
  public Optional<UUID> allocationOf(String id) {
    if (!id.startsWith(prefix)) {
      return Optional.empty();
    }
    Matcher allocation = AFTER_PREFIX.matcher(id).region(prefix.length(), id.length());
    return allocation.matches()
        ? Optional.of(UUID.fromString(allocation.group(1)))
        : Optional.empty();
  }

  // The digest keeps task "web" with service "side-x" apart from task "web-side" with service "x".
  String service(UUID allocation, String task, String name, String distinction) {
    String readable = name.replaceAll("[^A-Za-z0-9_-]", "_");
    return prefix
        + allocation
        + "-"
        + readable.substring(0, Math.min(readable.length(), MAX_NAME_LENGTH))
        + "-"
        + Digest.of(8, task, name, distinction);
  }

  static String sidecar(String serviceId) {
    return serviceId + "-sidecar-proxy";
  }

  static String check(String serviceId, String name, String type, String distinction) {
    return serviceId + "-check-" + Digest.of(8, name, type, distinction);
  }
}
