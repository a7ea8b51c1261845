package dev.steppe.agent.cni;

import dev.steppe.agent.storage.Disk;
import dev.steppe.jobspec.job.Network;
import dev.steppe.jobspec.text.SavedText;
import dev.steppe.jobspec.text.UnreadableTextException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * The networks in the node's CNI folder. It is read anew each time, so an edit needs no restart.
 */
final class NetworkConfigs {
  private static final Logger log = LoggerFactory.getLogger(NetworkConfigs.class);
  private static final Set<String> VERSIONS = Set.of("0.3.0", "0.3.1", "0.4.0", "1.0.0", "1.1.0");

  /** A network, as the configs of its plugins in the order in which they run. */
  record Chain(List<ObjectNode> plugins) {}

  private final Path folder;
  private final CniPlugins plugins;
  private final Set<String> warned = ConcurrentHashMap.newKeySet();

  NetworkConfigs(Path folder, CniPlugins plugins) {
    this.folder = folder;
    this.plugins = plugins;
  }

  /** By name. Of two files with one name, the first by file name counts. */
  Map<String, Chain> read() {
    Map<String, Chain> networks = new TreeMap<>();
    for (Path file : files()) {
      try {
        JsonNode config =
            JsonMapper.shared()
                .readTree(SavedText.decode(file.toString(), Files.readAllBytes(file)));
        String name = config.path("name").asString("");
        if (!Network.Cni.NAME.matcher(name).matches()) {
          warn(file, "it has no valid name");
        } else if (networks.putIfAbsent(name, chainOf(config, name)) != null) {
          warn(file, "an earlier file has the network " + name);
        }
      } catch (JacksonException e) {
        // Its message could quote a plugin's password.
        warn(
            file,
            "it is not the JSON of a network"
                + (e.getLocation() == null ? "" : ", at line " + e.getLocation().getLineNr()));
      } catch (IOException | UnreadableTextException e) {
        warn(file, e.toString());
      }
    }
    return networks;
  }

  /** Why this node cannot attach anything to the network. */
  Optional<String> problem(Chain network) {
    if (network.plugins().size() == 1) {
      return Optional.of("its file lists no plugins");
    }
    if (!VERSIONS.contains(network.plugins().getLast().path("cniVersion").asString(""))) {
      return Optional.of("its cniVersion is not one from 0.3.0 to 1.1.0");
    }
    return network.plugins().stream()
        .flatMap(plugin ->
            Stream.of(
                plugin.path("type").asString(""), plugin.at("/ipam/type").asString("loopback")))
        .filter(type -> plugins.find(type).isEmpty())
        .findFirst()
        .map("its plugin \"%s\" is not in the node's cni.path"::formatted)
        .or(() ->
            Optional.of("it needs an agent that runs as root")
                .filter(_ -> !System.getProperty("user.name").equals("root")));
  }

  /** A new namespace's loopback is down, so that plugin comes first. */
  private static Chain chainOf(JsonNode config, String name) {
    List<ObjectNode> chain = new ArrayList<>();
    chain.add(
        JsonMapper.shared()
            .createObjectNode()
            .put("cniVersion", "0.3.1")
            .put("name", "lo")
            .put("type", CniAttachment.LOOPBACK));
    for (JsonNode plugin : config.has("plugins") ? config.path("plugins") : List.of(config)) {
      chain.add(
          plugin
              .asObject()
              .put("name", name)
              .put("cniVersion", config.path("cniVersion").asString("")));
    }
    return new Chain(chain);
  }

  private List<Path> files() {
    try {
      return Disk.list(folder).stream()
          .filter(file -> file.toString().matches(".*\\.(conflist|conf|json)"))
          .toList();
    } catch (IOException e) {
      warn(folder, e.toString());
      return List.of();
    }
  }

  private void warn(Path file, String problem) {
    if (warned.add(file + problem)) {
      log.warn("Leaving out {}, as {}", file, problem);
    }
  }
}
