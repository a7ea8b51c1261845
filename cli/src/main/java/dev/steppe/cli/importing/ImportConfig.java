package dev.steppe.cli.importing;

import dev.steppe.cli.client.jobfile.InputFiles;
import dev.steppe.client.ClientException;
import dev.steppe.wire.json.WireJson;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@SuppressWarnings("NullAway.Init") // Picocli fills the fields.
@Command(
    name = "config",
    description = "Print Steppe's settings, as YAML, for the configuration of a Nomad agent.")
final class ImportConfig implements Runnable {
  /**
   * Each line is a pattern of keys, and what to do in their place. The first that matches holds.
   */
  private static final List<String> ADVICE =
      """
      consul\\.token  A secret is not copied. Save it in a file, and set steppe.consul.token-file
      vault.*\\.token  Tasks log in to Vault with their identities. See `steppe setup vault`
      acl\\.enabled  Access control stays on, unless you set steppe.acl.enabled to false
      data_dir|client\\.(state|alloc)_dir  Steppe needs a folder of its own: steppe.agent.data-dir
      region  A cluster is one region, named global
      client\\.(servers|server_join\\..*)  Name Steppe's servers in steppe.agent.server
      server\\.(bootstrap_expect|encrypt|raft_.*|.*_join.*)|autopilot\\..*|\\w+\\.(rpc|serf)  Not needed: servers share a database, and have no Raft or gossip
      consul\\.(.*auto_.*|.*_service_name)  Not needed: a server registers itself as the service steppe
      client\\.reserved\\.(cpu|memory|disk)  Set what is left as steppe.agent.cpu-mhz, .memory-mb or .disk-mb
      client\\.host_network\\..*  Give the node's IP address on it as steppe.agent.host-networks[NAME]
      client\\.network_interface|advertise\\.http|bind_addr|addresses\\.http  Give one IP address, as steppe.agent.address or server.address
      server\\.default_scheduler_config\\..*  See `steppe operator scheduler`
      server\\..*heartbeat.*  See steppe.nodes.heartbeat-ttl
      telemetry\\..*  Metrics are always served, to Prometheus
      tls\\.verify_.*  Callers have tokens, and no certificates
      """
          .lines()
          .toList();

  @Spec CommandSpec command;

  @Parameters(
      paramLabel = "FILE",
      arity = "1..*",
      description = "HCL or JSON, or a folder of such files. A later one wins.")
  List<String> files = List.of();

  @Override
  public void run() {
    FromNomadCommand.refuseFlagsBefore(command);
    var nomad = new NomadConfig();
    files.stream().flatMap(ImportConfig::expand).map(InputFiles::text).forEach(nomad::add);
    if (nomad.names("", "").isEmpty()) {
      throw new ClientException(
          "There is no setting in %s: only comments, or nothing."
              .formatted(String.join(", ", files)));
    }
    var translation = new ConfigTranslation(nomad);
    PrintWriter out = command.commandLine().getOut();
    translation.settings().forEach((name, value) -> out.println(yaml(name) + ": " + yaml(value)));

    List<String> left = nomad.names("", "");
    Map<String, List<String>> byAdvice = new LinkedHashMap<>();
    left.forEach(key -> byAdvice.computeIfAbsent(advice(key), _ -> new ArrayList<>()).add(key));
    if (!left.isEmpty()) {
      out.println("\n# Not carried over:");
      command
          .commandLine()
          .getErr()
          .println(
              "Warning: %s not carried over. The comments at the end say which."
                  .formatted(left.size() == 1 ? "1 key was" : left.size() + " keys were"));
    }
    byAdvice.forEach((advice, keys) -> {
      out.println("# " + advice + ".");
      keys.forEach(key -> out.println("#   " + key.replaceAll("[^ -~]", "?")));
    });
    if (!translation.toDo().isEmpty()) {
      out.println("\n# Left to do:");
    }
    translation.toDo().forEach(line -> out.println("# " + line));
  }

  private static String advice(String key) {
    return ADVICE.stream()
        .map(line -> line.split("  ", 2))
        .filter(parts -> key.matches(parts[0]))
        .map(parts -> parts[1])
        .findFirst()
        .orElse("These have no equal, or none for their value or this role");
  }

  /** A JSON string is one of YAML too. Unquoted, "no" or "010" would be read as something else. */
  private static String yaml(String text) {
    return text.matches("(steppe|server|logging)\\.[\\w.-]+|true|false|[1-9]\\d{0,8}")
        ? text
        : WireJson.client().writeValueAsString(text);
  }

  /** As Nomad reads a folder: its own HCL and JSON files, by name. */
  private static Stream<String> expand(String name) {
    if (!Files.isDirectory(Path.of(name))) {
      return Stream.of(name);
    }
    try (Stream<Path> entries = Files.list(Path.of(name))) {
      List<String> found =
          entries
              .filter(file -> file.getFileName().toString().matches("(?!\\.#).*\\.(hcl|json)"))
              .filter(Files::isRegularFile)
              .map(Path::toString)
              .sorted()
              .toList();
      if (found.isEmpty()) {
        throw new ClientException("%s holds no .hcl or .json file.".formatted(name));
      }
      return found.stream();
    } catch (IOException e) {
      throw new ClientException("Cannot read the folder %s.".formatted(name), e);
    }
  }
}
