package dev.steppe.jobspec.text;

/** A network endpoint as text. */
public final class HostPort {
  private HostPort() {}

  /** Writes {@code host:port}, with an IPv6 address in brackets. */
  public static String of(String host, int port) {
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }
}
