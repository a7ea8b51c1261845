package dev.steppe.agent.template;

import dev.steppe.agent.driver.StartException;
import dev.steppe.agent.storage.Disk;
import dev.steppe.jobspec.job.Template;
import dev.steppe.wire.protocol.Protocol;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;

/** What lets a later run, or a later agent, tell a changed result from an unchanged one. */
final class RenderState {
  private static final Logger log = LoggerFactory.getLogger(RenderState.class);
  private static final int FORMAT = 1;

  /**
   * The stored form.
   *
   * @param written by destination, the digest of the last result
   * @param untold the destinations whose last result the task has not been told of
   * @param env what {@code env} gave in this run, since facts about a node can change under a task
   */
  record Stored(
      int format,
      Instant firstRendered,
      Map<String, String> written,
      Set<String> untold,
      Map<String, String> env) {
    Stored {
      Objects.requireNonNull(firstRendered);
      written = new TreeMap<>(written);
      untold = new TreeSet<>(untold);
      env = new TreeMap<>(env);
    }
  }

  private final Path file;
  private final Stored stored;

  private RenderState(Path file, Stored stored) {
    this.file = file;
    this.stored = stored;
  }

  static RenderState load(Path file, Instant now, boolean sameRun) throws StartException {
    Stored stored = new Stored(FORMAT, now, Map.of(), Set.of(), Map.of());
    try {
      stored = Protocol.decode(Files.readAllBytes(file), Stored.class);
    } catch (NoSuchFileException _) {
      log.debug("{} does not exist yet", file);
    } catch (IOException | JacksonException _) {
      log.warn("Cannot read {}. Its templates count as changed.", file);
    }
    if (stored.format() > FORMAT) {
      throw StartException.permanent(file + " was written by a later version of Steppe");
    }
    if (!sameRun) {
      stored.env().clear();
    }
    return new RenderState(file, stored);
  }

  Instant firstRendered() {
    return stored.firstRendered();
  }

  /** The value that the name had when this run first asked. */
  String env(String name, Function<String, Optional<String>> lookup) {
    return Optional.ofNullable(
            stored.env().computeIfAbsent(name, _ -> lookup.apply(name).orElse(null)))
        .orElse("");
  }

  boolean knows(TaskFile template) {
    return stored.written().containsKey(template.block().destination());
  }

  boolean holds(TaskFile template, String digest) {
    return digest.equals(stored.written().get(template.block().destination()));
  }

  void wrote(TaskFile template, String digest) {
    stored.written().put(template.block().destination(), digest);
    stored.untold().add(template.block().destination());
  }

  boolean isUntold(Template block) {
    return stored.untold().contains(block.destination());
  }

  /** The task has started with its files, or been told of their changes. */
  void told(List<Template> blocks) {
    blocks.forEach(block -> stored.untold().remove(block.destination()));
  }

  void save() throws StartException {
    try {
      Disk.folder(Objects.requireNonNull(file.getParent()), Disk.PRIVATE);
      Disk.replace(file, Protocol.encode(stored));
    } catch (IOException e) {
      throw StartException.recoverable("Cannot record the task's templates: " + e);
    }
  }

  /** A running task is not given up for this. At worst the next agent tells it once more. */
  void saveIfPossible() {
    try {
      save();
    } catch (StartException e) {
      log.warn("{}", e.getMessage());
    }
  }
}
