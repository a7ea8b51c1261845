package dev.steppe.agent.host;

import dev.steppe.agent.storage.DataFolder;
import dev.steppe.agent.storage.Disk;
import dev.steppe.wire.protocol.Protocol;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/** The meta that operators have applied to the node, which its data folder keeps. */
final class DynamicMeta {
  private record Saved(Map<String, @Nullable String> edits) {}

  private final Path file;
  private final Map<String, String> configured;
  private Map<String, @Nullable String> edits = Map.of();

  DynamicMeta(DataFolder data, Map<String, String> configured) throws IOException {
    this.file = data.state().resolve("meta.json");
    this.configured = configured;
    if (Files.exists(file)) {
      try {
        edits = Protocol.decode(Files.readAllBytes(file), Saved.class).edits();
      } catch (JacksonException e) {
        throw new IOException(
            "%s is damaged. Delete it, and apply the node's meta again.".formatted(file));
      }
    }
  }

  /** With null for each key that is unset although the node's settings have it. */
  Map<String, @Nullable String> edits() {
    return edits;
  }

  void apply(Map<String, @Nullable String> more) throws IOException {
    Map<String, @Nullable String> next = new TreeMap<>(edits);
    next.putAll(more);
    next.entrySet()
        .removeIf(edit -> edit.getValue() == null && !configured.containsKey(edit.getKey()));
    Disk.replaceDurably(file, Protocol.encode(new Saved(next)));
    edits = next;
  }
}
