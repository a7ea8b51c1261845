package dev.steppe.dev.consul;

import dev.steppe.dev.process.Ports;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The settings of a Consul cluster of one agent, on loopback, that contacts nobody.
 *
 * @param extraHcl configuration that is read after ours, and so can add to it or override it
 */
public record LocalConsulSettings(
    String nodeName, int httpPort, int serverPort, int gossipPort, String extraHcl) {

  /** Settings with this HTTP port, and free ports for the rest. */
  public static LocalConsulSettings of(String nodeName, int httpPort, String extraHcl) {
    return new LocalConsulSettings(nodeName, httpPort, Ports.free(), Ports.free(), extraHcl);
  }

  public URI address() {
    return URI.create("http://127.0.0.1:" + httpPort);
  }

  /** Writes the configuration into the agent's folder, and returns the arguments that use it. */
  List<String> writeTo(Path folder) throws IOException {
    Path base = Files.writeString(folder.resolve("consul.hcl"), hcl());
    Path extra = Files.writeString(folder.resolve("extra.hcl"), extraHcl);
    return List.of(
        "agent",
        "-data-dir=" + folder.resolve("data"),
        "-config-file=" + base,
        "-config-file=" + extra);
  }

  /** The configuration, without the extra part. */
  public String hcl() {
    return """
    # Written at every start.
    node_name            = "%s"
    datacenter           = "dc1"
    server               = true
    bootstrap            = true
    bind_addr            = "127.0.0.1"
    client_addr          = "127.0.0.1"
    disable_update_check = true
    ui                   = true

    connect {
      enabled = true
    }

    performance {
      raft_multiplier = 1
    }

    ports {
      http     = %d
      server   = %d
      serf_lan = %d
      serf_wan = -1
      dns      = -1
    }
    """
        .formatted(nodeName, httpPort, serverPort, gossipPort);
  }
}
