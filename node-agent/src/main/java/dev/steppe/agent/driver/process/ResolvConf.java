package dev.steppe.agent.driver.process;

import dev.steppe.agent.driver.Launch;
import dev.steppe.agent.driver.Mount;
import dev.steppe.agent.storage.Disk;
import dev.steppe.jobspec.job.Network;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The {@code /etc/resolv.conf} of an {@code exec} task whose network has a {@code dns} block. */
final class ResolvConf {
  private static final Path FILE = Path.of("/etc/resolv.conf");

  private ResolvConf() {}

  /** Writes the file, if the task needs one. What the block leaves out is as on the node. */
  static Optional<Mount> provide(Launch launch) throws IOException {
    List<Network.Dns> blocks =
        Stream.concat(
                launch.task().resources().networks().stream(), launch.group().networks().stream())
            .flatMap(network -> Stream.ofNullable(network.dns()))
            .toList();
    if (blocks.isEmpty()) {
      return Optional.empty();
    }
    List<String> lines = new ArrayList<>(Files.readAllLines(FILE));
    List<String> servers = values(blocks, Network.Dns::servers, launch);
    if (!servers.isEmpty()) {
      lines.removeIf(line -> line.startsWith("nameserver"));
      servers.forEach(server -> lines.add("nameserver " + server));
    }
    replace(lines, "search", values(blocks, Network.Dns::searches, launch));
    replace(lines, "options", values(blocks, Network.Dns::options, launch));
    Path own = Files.createDirectories(launch.records()).resolve("resolv.conf");
    Disk.replace(own, String.join("\n", lines) + "\n");
    Files.setAttribute(own, "unix:mode", 0644);
    // The node's is often a link, which leads to the same place in the sandbox.
    return Optional.of(new Mount(own, FILE.toRealPath().toString(), true));
  }

  private static void replace(List<String> lines, String keyword, List<String> values) {
    if (!values.isEmpty()) {
      lines.removeIf(line -> line.startsWith(keyword));
      lines.add(keyword + " " + String.join(" ", values));
    }
  }

  private static List<String> values(
      List<Network.Dns> blocks, Function<Network.Dns, List<String>> key, Launch launch) {
    return blocks.stream()
        .flatMap(dns -> key.apply(dns).stream())
        .map(launch.environment()::interpolate)
        .distinct()
        .toList();
  }
}
