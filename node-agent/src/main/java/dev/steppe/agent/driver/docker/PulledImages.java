package dev.steppe.agent.driver.docker;

import dev.steppe.agent.storage.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/**
 * The images that this node brought into the engine, which are the only ones that it removes. They
 * are listed in a file, one name and ID a line, so that a later agent knows them too.
 */
final class PulledImages {
  private record Pull(String name, String id) {}

  private final Engine engine;
  private final Path file;
  private final ReentrantLock lock = new ReentrantLock();
  private final Map<Pull, Instant> lastUsed = new HashMap<>();

  PulledImages(Engine engine, Path file) {
    this.engine = engine;
    this.file = file;
  }

  /** Keeps the image for the container that is about to be made from it. */
  void markWanted(String name) throws InterruptedException {
    lock.lockInterruptibly();
    try {
      lastUsed.replaceAll((pull, time) -> pull.name().equals(name) ? Instant.now() : time);
    } finally {
      lock.unlock();
    }
  }

  /** Asked before a pull: a name that someone else gave the engine stays theirs. */
  boolean mayClaim(String name) throws IOException, InterruptedException {
    Optional<String> id = idOf(name);
    return id.isEmpty() || read().contains(new Pull(name, id.get()));
  }

  void claim(String name) throws IOException, InterruptedException {
    lock.lockInterruptibly();
    try {
      Set<Pull> pulls = read();
      idOf(name).ifPresent(id -> pulls.add(new Pull(name, id)));
      write(pulls);
    } finally {
      lock.unlock();
    }
  }

  /** Any container counts as a use, whoever made it and whether or not it runs. */
  void removeUnusedFor(Duration delay) throws IOException, InterruptedException {
    lock.lockInterruptibly();
    try {
      Set<Pull> pulls = read();
      if (pulls.isEmpty()) {
        return;
      }
      List<String> used = engine.get("/containers/json?all=1").findValuesAsString("ImageID");
      Instant now = Instant.now();
      for (Pull pull : List.copyOf(pulls)) {
        Instant last = lastUsed.computeIfAbsent(pull, _ -> now);
        if (used.contains(pull.id())) {
          lastUsed.put(pull, now);
        } else if (!last.plus(delay).isAfter(now) && remove(pull)) {
          lastUsed.remove(pull);
          pulls.remove(pull);
          write(pulls);
        }
      }
    } finally {
      lock.unlock();
    }
  }

  /** Takes away only our name, so an image that has been given another stays. */
  private boolean remove(Pull pull) throws IOException, InterruptedException {
    boolean named = idOf(pull.name()).equals(Optional.of(pull.id()));
    if (!named && inspect(pull.id()).filter(image -> image.path("RepoTags").isEmpty()).isEmpty()) {
      return true;
    }
    String image = named ? pull.name() : pull.id();
    return engine.command(docker -> docker.removeImageCmd(image).exec(), EngineException.CONFLICT);
  }

  private Optional<String> idOf(String name) throws IOException, InterruptedException {
    return inspect(name).map(image -> image.path("Id").asString());
  }

  private Optional<JsonNode> inspect(String image) throws IOException, InterruptedException {
    return engine.find("/images/" + image + "/json");
  }

  private Set<Pull> read() throws IOException {
    Set<Pull> pulls = new LinkedHashSet<>();
    for (String line : Files.exists(file) ? Files.readAllLines(file) : List.<String>of()) {
      String[] words = line.split(" ", -1);
      if (words.length == 2) {
        pulls.add(new Pull(words[0], words[1]));
      }
    }
    return pulls;
  }

  private void write(Set<Pull> pulls) throws IOException {
    Disk.replace(
        file,
        pulls.stream()
            .map(pull -> pull.name() + " " + pull.id() + "\n")
            .collect(Collectors.joining()));
  }
}
