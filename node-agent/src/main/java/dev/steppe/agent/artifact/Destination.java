package dev.steppe.agent.artifact;

import static java.util.Objects.requireNonNull;

import dev.steppe.agent.driver.TaskFolders;
import dev.steppe.agent.storage.ConfinedPaths;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts the files of one artifact in place. Their names and links are not trusted. */
final class Destination {
  private static final int PERMISSIONS = 0777;

  private final TaskFolders folders;
  private final ConfinedPaths confined;
  private final Path path;
  private final boolean oneFile;
  private final Path wanted;
  private final @Nullable UserPrincipal owner;
  private final ArtifactQuota quota;
  private int placed;

  /**
   * A destination in a task's folders.
   *
   * @param oneFile whether the path names the artifact's only file, rather than a folder
   * @param wanted the folder of the artifact whose content is taken, or empty for all of it
   */
  Destination(
      TaskFolders folders,
      Path path,
      boolean oneFile,
      String wanted,
      @Nullable UserPrincipal owner,
      ArtifactQuota quota) {
    this.folders = folders;
    this.confined = folders.confined();
    this.path = path;
    this.oneFile = oneFile;
    this.wanted = Path.of(".", wanted).normalize();
    this.owner = owner;
    this.quota = quota;
  }

  void file(String name, int mode, InputStream content) throws IOException {
    Optional<Path> target = placeOf(name);
    if (target.isEmpty()) {
      return;
    }
    put(
        target.get(),
        draft -> {
          quota.copy(content, draft);
          if (owner != null) {
            Files.setOwner(draft, owner);
          }
          Files.setAttribute(draft, "unix:mode", mode & PERMISSIONS);
        });
  }

  void folder(String name) throws IOException {
    Optional<Path> target = placeOf(name);
    if (target.isPresent() && !oneFile) {
      Path _ = confined.createFolders(allowed(target.get()));
    }
  }

  /** A hard link becomes a copy of the artifact's earlier file. */
  void copy(String name, int mode, String original) throws IOException {
    if (inside(name).isPresent()) {
      Path source =
          inside(original)
              .orElseThrow(() -> invalid(name, "is a link to a file that is not unpacked"));
      try (InputStream content = Channels.newInputStream(confined.open(source))) {
        file(name, mode, content);
      }
    }
  }

  /** It may climb only at its start: past another link, ".." would not lead where it seems to. */
  void link(String name, String to) throws IOException {
    Optional<Path> target = placeOf(name);
    if (target.isEmpty()) {
      return;
    }
    Path link = Path.of(to);
    Path from = confined.resolve(requireNonNull(target.get().getParent()));
    boolean climbsLate =
        Stream.of(to.split("/", -1))
            .dropWhile(Set.of("", ".", "..")::contains)
            .anyMatch(".."::equals);
    if (link.isAbsolute() || climbsLate || !staysInside(from, link)) {
      throw invalid(name, "is a link that may lead outside the allocation");
    }
    // It could take the place of what another task's container is about to mount.
    if (folders.isAnothersOwn(from)) {
      throw invalid(name, "is a link in another task's folder");
    }
    put(target.get(), draft -> Files.createSymbolicLink(draft, link));
  }

  boolean wants(String name) throws InvalidArtifactException {
    return inside(name).isPresent();
  }

  void requireSomething() throws InvalidArtifactException {
    if (placed == 0 && (oneFile || !wanted.toString().isEmpty())) {
      throw new InvalidArtifactException(
          oneFile ? "it holds no file" : "it has no files in the folder " + wanted);
    }
  }

  static InvalidArtifactException invalid(String name, String problem) {
    return new InvalidArtifactException("its entry \"%s\" %s".formatted(name, problem));
  }

  private boolean staysInside(Path from, Path link) {
    return !folders.root().relativize(from).resolve(link).normalize().startsWith("..");
  }

  private void put(Path target, ConfinedPaths.Draft draft) throws IOException {
    if (++placed > 1 && oneFile) {
      throw new InvalidArtifactException("it holds several files, but its mode is \"file\"");
    }
    Path folder = allowed(requireNonNull(target.getParent()));
    confined.put(folder.resolve(target.getFileName()), draft);
  }

  /** The logs are written with the agent's rights, and the root holds the tasks' own folders. */
  private Path allowed(Path folder) throws IOException {
    Path resolved = confined.resolve(folder);
    if (resolved.startsWith(folders.logs()) || resolved.equals(folders.root())) {
      throw new InvalidArtifactException(
          "it cannot be put in the allocation's top folder or among its logs");
    }
    return resolved;
  }

  private Optional<Path> placeOf(String name) throws InvalidArtifactException {
    quota.takeFile();
    return inside(name);
  }

  /** Empty if the entry is not in the wanted folder. */
  private Optional<Path> inside(String name) throws InvalidArtifactException {
    Path entry = Path.of(".", name).normalize();
    if (name.startsWith("/") || entry.startsWith("..")) {
      throw invalid(name, "leads outside its destination");
    }
    if (!wanted.toString().isEmpty() && !entry.startsWith(wanted)) {
      return Optional.empty();
    }
    return Optional.of(oneFile ? path : path.resolve(wanted.relativize(entry)));
  }
}
