package dev.steppe.agent.driver;

import java.nio.file.Path;

/**
 * The network that an allocation's tasks share instead of the host's.
 *
 * @param path its file, such as {@code /proc/PID/ns/net}
 * @param container the container that holds it, or empty if none does
 * @param address the allocation's IP address in it
 */
public record NetworkNamespace(Path path, String container, String address) {
  public static final String INTERFACE = "eth0";
}
