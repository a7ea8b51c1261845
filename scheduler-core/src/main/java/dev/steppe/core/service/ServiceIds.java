package dev.steppe.core.service;

import java.util.UUID;

/** The IDs that one cluster gives to services and checks. They are safe in a URL as they are. */
public final class ServiceIds {
  private static final int MAX_NAME_LENGTH = 63;

  private final String prefix;

  public ServiceIds(UUID cluster) {
    prefix = "_steppe-" + Digest.of(10, cluster.toString()) + "-";
  }

  /** Whether this cluster made the ID, and so may change or remove what bears it. */
  public boolean owns(String id) {
    return id.startsWith(prefix);
  }

  /** The start of every service and check ID of an allocation. */
  public String prefixOf(UUID allocation) {
    return prefix + allocation + "-";
  }

  // The digest keeps task "web" with service "side-x" apart from task "web-side" with service "x".
  String service(UUID allocation, String task, String name, String distinction) {
    String readable = name.replaceAll("[^A-Za-z0-9_-]", "_");
    return prefixOf(allocation)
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
