package dev.steppe.agent.cni;

import dev.steppe.agent.driver.NetworkNamespace;
import dev.steppe.agent.storage.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * One allocation's place in a network. All that it takes to undo it is on disk before a plugin
 * runs, so it is undone after any crash, whatever has become of the network's file.
 *
 * @param folder the attachment's own, which exists for as long as a plugin may hold something
 */
record CniAttachment(UUID allocation, Path folder, CniPlugins plugins) {
  private static final Logger log = LoggerFactory.getLogger(CniAttachment.class);

  static final String LOOPBACK = "loopback";

  /** How far an attachment has come. */
  enum Stage {
    /** The last plugin was started, and may or may not have done its work. */
    ADDING,
    ADDED,
    REMOVING
  }

  /**
   * What the plugins were asked. It is stored.
   *
   * @param container the one that holds the namespace, or empty if the agent does
   * @param chain the plugins that may hold something
   * @param result the latest that one of them gave. Some find what to remove only by this
   */
  record Request(
      String namespace,
      String container,
      String args,
      Stage stage,
      List<ObjectNode> chain,
      @Nullable ObjectNode result) {
    Request at(Stage next, List<ObjectNode> holding, @Nullable ObjectNode latest) {
      return new Request(namespace, container, args, next, holding, latest);
    }
  }

  /** The allocation's address, if it is attached in that very namespace. It may be empty text. */
  Optional<String> addressIn(Path namespace, String container) throws IOException {
    if (!MountedNamespaces.exists(namespace)) {
      return Optional.empty();
    }
    return saved()
        .filter(request ->
            request.stage() == Stage.ADDED
                && request.namespace().equals(namespace.toString())
                && request.container().equals(container))
        .map(Request::result)
        .map(CniAttachment::addressOf);
  }

  /** Where the namespace is kept if no container holds it. */
  Path ownNamespace() {
    return folder.resolve("netns");
  }

  /** Runs the plugins, and returns the address that they gave. A failure leaves nothing behind. */
  String add(Path namespace, String container, String args, List<ObjectNode> chain)
      throws IOException {
    Disk.folder(folder, Disk.PRIVATE);
    if (container.isEmpty()) {
      MountedNamespaces.create(ownNamespace());
    }
    var request = new Request(namespace.toString(), container, args, Stage.ADDING, List.of(), null);
    ObjectNode result = null;
    try {
      for (int i = 0; i < chain.size(); i++) {
        request = save(request.at(Stage.ADDING, chain.subList(0, i + 1), result));
        if (!(callLast("ADD", request) instanceof ObjectNode given)) {
          throw new IOException(
              "the plugin %s gave no result".formatted(chain.get(i).path("type")));
        }
        result = isLoopback(chain.get(i)) ? result : given;
      }
    } catch (IOException e) {
      try {
        remove();
      } catch (IOException another) {
        e.addSuppressed(another);
      }
      throw e;
    }
    Request _ = save(request.at(Stage.ADDED, chain, result));
    return result == null ? "" : addressOf(result);
  }

  /**
   * Gives back whatever the plugins may hold, last plugin first. After a failure it can be called
   * again. One that has let go is not asked twice, since its address may be another's by then.
   */
  void remove() throws IOException {
    Request request = saved().orElse(null);
    while (request != null && !request.chain().isEmpty()) {
      List<ObjectNode> chain = request.chain();
      try {
        if (!isLoopback(chain.getLast())) {
          JsonNode _ = callLast("DEL", request);
        }
      } catch (IOException e) {
        // A plugin that could not read its request cannot read it to undo it either.
        if (request.stage() != Stage.ADDING) {
          throw e;
        }
      }
      request = request.at(Stage.REMOVING, chain.subList(0, chain.size() - 1), request.result());
      // Unsaved, a step is only repeated, and a full disk must not keep an address taken.
      try {
        Request _ = save(request);
      } catch (IOException e) {
        log.debug("Cannot write {}: {}", file(), e.toString());
      }
    }
    MountedNamespaces.remove(ownNamespace());
    Disk.deleteTree(folder);
  }

  private JsonNode callLast(String command, Request request) throws IOException {
    ObjectNode plugin = request.chain().getLast();
    ObjectNode config = plugin.deepCopy();
    if (request.result() != null) {
      config.set("prevResult", request.result());
    }
    boolean gone = command.equals("DEL") && !MountedNamespaces.exists(Path.of(request.namespace()));
    return plugins.call(
        folder,
        config,
        Map.of(
            "CNI_COMMAND",
            command,
            "CNI_CONTAINERID",
            allocation.toString(),
            "CNI_NETNS",
            gone ? "" : request.namespace(),
            "CNI_IFNAME",
            isLoopback(plugin) ? "lo" : NetworkNamespace.INTERFACE,
            "CNI_ARGS",
            request.args()));
  }

  private static boolean isLoopback(JsonNode plugin) {
    return plugin.path("type").asString("").equals(LOOPBACK);
  }

  /** The first IPv4 address inside the namespace, or else the first of any kind. */
  private static String addressOf(JsonNode result) {
    List<String> addresses =
        result
            .path("ips")
            .valueStream()
            .filter(ip ->
                !ip.has("interface")
                    || result.path("interfaces").path(ip.path("interface").asInt(0)).has("sandbox"))
            .map(ip -> ip.path("address").asString("").replaceFirst("/.*", ""))
            .toList();
    return addresses.stream()
        .filter(address -> !address.contains(":"))
        .findFirst()
        .or(() -> addresses.stream().findFirst())
        .orElse("");
  }

  private Request save(Request request) throws IOException {
    Disk.replaceDurably(file(), JsonMapper.shared().writeValueAsBytes(request));
    return request;
  }

  private Optional<Request> saved() throws IOException {
    try {
      return Files.exists(file())
          ? Optional.of(JsonMapper.shared().readValue(file().toFile(), Request.class))
          : Optional.empty();
    } catch (JacksonException e) {
      throw new IOException(file() + " cannot be read");
    }
  }

  private Path file() {
    return folder.resolve("request.json");
  }
}
