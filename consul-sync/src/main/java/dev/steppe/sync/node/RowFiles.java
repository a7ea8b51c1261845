package dev.steppe.sync.node;

import dev.steppe.core.consul.StoredForm;
import dev.steppe.sync.SyncStore.Row;
import dev.steppe.wire.protocol.Protocol;
import dev.steppe.wire.protocol.Registrations;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A node's rows on its disk, one file each. The servers hold a copy, so a file that cannot be read
 * or written costs only the repairs of an agent that starts while they are away.
 */
record RowFiles(Path folder) {
  private static final Logger log = LoggerFactory.getLogger(RowFiles.class);

  record Saved(UUID cluster, Registrations.Entry entry) {}

  /** The rows, by the cluster that they are from. */
  Map<UUID, List<Row>> read() {
    Map<UUID, List<Row>> rows = new HashMap<>();
    try (var files = Files.newDirectoryStream(Files.createDirectories(folder), "*.json")) {
      for (Path file : files) {
        try {
          Saved saved = Protocol.decode(Files.readAllBytes(file), Saved.class);
          Row row = row(saved.entry());
          rows.computeIfAbsent(saved.cluster(), _ -> new ArrayList<>()).add(row);
        } catch (IOException | RuntimeException e) {
          log.warn("{} cannot be read, so the servers' copy will be used", file);
          Files.delete(file);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return rows;
  }

  static Row row(Registrations.Entry entry) {
    return new Row(
        entry.allocation(),
        entry.revision(),
        StoredForm.DESIRED.read(entry.desired()),
        StoredForm.OBSERVED.read(entry.observation()));
  }

  void write(UUID cluster, Row row) {
    var entry =
        new Registrations.Entry(
            row.allocation(),
            row.revision(),
            StoredForm.DESIRED.write(row.desired()),
            StoredForm.OBSERVED.write(row.observation()));
    try {
      Path draft = Files.write(folder.resolve("draft"), Protocol.encode(new Saved(cluster, entry)));
      Files.move(draft, file(row.allocation()), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      log.warn("Cannot keep the registrations of {} on disk: {}", row.allocation(), e.toString());
      // An outdated base would take the job's own tags for others'.
      delete(row.allocation());
    }
  }

  void delete(UUID allocation) {
    try {
      Files.deleteIfExists(file(allocation));
    } catch (IOException e) {
      log.warn("Cannot remove {}: {}", file(allocation), e.toString());
    }
  }

  private Path file(UUID allocation) {
    return folder.resolve(allocation + ".json");
  }
}
