package dev.steppe.api.server;

import dev.steppe.api.platform.web.NamespaceScope;
import dev.steppe.jobspec.text.HostPort;

/** A server. One that was killed stays listed for a while, as not alive. */
record Member(String host, int port, String version, boolean alive) {
  public String authority() {
    return HostPort.of(host, port);
  }

  /** As {@code server members} shows it. */
  String name() {
    return "%s-%d.%s".formatted(host, port, NamespaceScope.REGION);
  }
}
