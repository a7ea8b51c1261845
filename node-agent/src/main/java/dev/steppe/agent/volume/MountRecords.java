package dev.steppe.agent.volume;

import dev.steppe.agent.storage.Disk;
import dev.steppe.core.cluster.VolumeClaim;
import dev.steppe.wire.protocol.Protocol;
import dev.steppe.wire.protocol.VolumeCalls.ClaimRef;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** What may be mounted on this node. Each record is on disk before its plugin is asked to mount. */
final class MountRecords {

  /**
   * One allocation's mount of one volume. It holds no secret.
   *
   * @param boot the start of the machine in which it was begun; no mount outlives that
   * @param done whether the plugin has said that it is mounted
   */
  record Entry(UUID allocation, VolumeClaim claim, String externalId, String boot, boolean done) {
    ClaimRef ref() {
      return new ClaimRef(allocation, claim.name());
    }
  }

  private final Path folder;
  private final Map<ClaimRef, Entry> entries = new ConcurrentHashMap<>();

  MountRecords(Path folder) throws IOException {
    this.folder = folder;
    for (Path file : Disk.list(folder)) {
      if (file.toString().endsWith(".json")) {
        Entry entry = Protocol.decode(Files.readAllBytes(file), Entry.class);
        entries.put(entry.ref(), entry);
      }
    }
  }

  List<Entry> all() {
    return List.copyOf(entries.values());
  }

  Optional<Entry> find(ClaimRef ref) {
    return Optional.ofNullable(entries.get(ref));
  }

  void save(Entry entry) throws IOException {
    Files.createDirectories(folder);
    Disk.replaceDurably(file(entry.ref()), Protocol.encode(entry));
    entries.put(entry.ref(), entry);
  }

  void remove(ClaimRef ref) throws IOException {
    Files.deleteIfExists(file(ref));
    entries.remove(ref);
  }

  static String nameOf(ClaimRef ref) {
    return ref.allocation() + "-" + CsiFolders.digest(ref.name());
  }

  private Path file(ClaimRef ref) {
    return folder.resolve(nameOf(ref) + ".json");
  }
}
