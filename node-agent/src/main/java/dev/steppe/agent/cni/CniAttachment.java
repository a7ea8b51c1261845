package dev.steppe.agent.cni;

import dev.steppe.agent.storage.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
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
  static final String LOOPBACK = "loopback";
  private static final String INTERFACE = "eth0";

  /**
   * What the plugins were asked. It is stored.
   *
   * @param container the one that holds the namespace, or empty if the agent does
   * @param result the last plugin's, once all have succeeded
   */
  record Request(
      String namespace,
      String container,
      String args,
      List<ObjectNode> chain,
      @Nullable ObjectNode result) {}

  /** The allocation's address, if it is attached in that very namespace. It may be empty text. */
  Optional<String> addressIn(Path namespace, String container) throws IOException {
    if (!MountedNamespaces.exists(namespace)) {
      return Optional.empty();
    }
    return saved()
        .filter(request ->
            request.namespace().equals(namespace.toString())
                && request.container().equals(container))
        .map(Request::result)
        .map(CniAttachment::addressOf);
  }

  /** Where the namespace is kept if no container holds it. */
  Path ownNamespace() {
    return folder.resolve("netns");
  }

  /** Runs the plugins, and returns the address that they gave. A failure leaves nothing behind. */
  String add(Request request) throws IOException {
    Disk.folder(folder, Disk.PRIVATE);
    save(request);
    if (request.container().isEmpty()) {
      MountedNamespaces.create(ownNamespace());
    }
    ObjectNode result = null;
    for (int i = 0; i < request.chain().size(); i++) {
      ObjectNode plugin = request.chain().get(i);
      try {
        JsonNode answer = call("ADD", request, plugin, result);
        if (!(answer instanceof ObjectNode given)) {
          throw new IOException("the plugin %s gave no result".formatted(plugin.path("type")));
        }
        result = isLoopback(plugin) ? result : given;
      } catch (IOException e) {
        undo(request, i, result, e);
        throw e;
      }
    }
    save(
        new Request(
            request.namespace(), request.container(), request.args(), request.chain(), result));
    return result == null ? "" : addressOf(result);
  }

  /** Gives back whatever the plugins may hold. After a failure it can be called again. */
  void remove() throws IOException {
    Optional<Request> saved = saved();
    IOException failure = null;
    for (ObjectNode plugin : saved.map(Request::chain).orElse(List.of()).reversed()) {
      try {
        if (!isLoopback(plugin)) {
          JsonNode _ = call("DEL", saved.get(), plugin, saved.get().result());
        }
      } catch (IOException e) {
        // The others still release what is theirs.
        failure = e;
      }
    }
    if (failure != null) {
      throw failure;
    }
    MountedNamespaces.remove(ownNamespace());
    Disk.deleteTree(folder);
  }

  /**
   * A plugin that cannot read its request cannot read it to undo it either, so the one that failed
   * is asked once and no more. Those after it never ran.
   */
  private void undo(Request request, int failed, @Nullable ObjectNode result, IOException cause) {
    try {
      JsonNode _ = call("DEL", request, request.chain().get(failed), result);
    } catch (IOException e) {
      cause.addSuppressed(e);
    }
    try {
      save(
          new Request(
              request.namespace(),
              request.container(),
              request.args(),
              request.chain().subList(0, failed),
              null));
      remove();
    } catch (IOException e) {
      cause.addSuppressed(e);
    }
  }

  private JsonNode call(
      String command, Request request, ObjectNode plugin, @Nullable ObjectNode previous)
      throws IOException {
    ObjectNode config = plugin.deepCopy();
    if (previous != null) {
      config.set("prevResult", previous);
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
            isLoopback(plugin) ? "lo" : INTERFACE,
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

  private void save(Request request) throws IOException {
    Disk.replaceDurably(file(), JsonMapper.shared().writeValueAsBytes(request));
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
