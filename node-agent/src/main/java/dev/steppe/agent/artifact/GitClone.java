package dev.steppe.agent.artifact;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steppe.agent.storage.Disk;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Clones a repository with the node's git, which gets none of the agent's settings or variables.
 */
final class GitClone {
  private static final Duration MEASURING = Duration.ofSeconds(1);

  private final DownloadSource remote;
  private final Path scratch;
  private final Path clone;
  private final ArtifactSettings limits;
  private final Map<String, String> ssh;
  private final long deadline;

  GitClone(DownloadSource remote, Path scratch, ArtifactSettings limits, Map<String, String> ssh) {
    this.ssh = ssh;
    this.remote = remote;
    this.scratch = scratch;
    this.clone = scratch.resolve("clone");
    this.limits = limits;
    this.deadline = System.nanoTime() + limits.timeout().toNanos();
  }

  void fetch(String ref, String depth, Destination destination)
      throws IOException, InterruptedException {
    boolean shallow = !depth.matches("0*");
    List<String> words = new ArrayList<>(List.of("clone", "--quiet"));
    words.addAll(shallow ? List.of("--depth", depth) : List.of());
    words.addAll(shallow && !ref.isEmpty() ? List.of("--branch", ref) : List.of());
    words.addAll(List.of("--", remote.uri().toString(), clone.toString()));
    git(scratch, words);
    if (!shallow && !ref.isEmpty()) {
      git(clone, List.of("checkout", "--quiet", ref, "--"));
    }
    if (Files.exists(clone.resolve(".gitmodules"))) {
      git(clone, List.of("submodule", "--quiet", "update", "--init", "--recursive"));
    }
    install(clone, destination);
  }

  private void install(Path folder, Destination destination) throws IOException {
    for (Path entry : Disk.list(folder)) {
      String name = clone.relativize(entry).toString();
      if (Files.isSymbolicLink(entry)) {
        destination.link(name, Files.readSymbolicLink(entry).toString());
      } else if (Files.isDirectory(entry)) {
        destination.folder(name);
        install(entry, destination);
      } else {
        try (InputStream content = Files.newInputStream(entry)) {
          destination.file(name, Files.isExecutable(entry) ? 0755 : 0644, content);
        }
      }
    }
  }

  private void git(Path folder, List<String> words) throws IOException, InterruptedException {
    Path errors = scratch.resolve("errors");
    var builder =
        new ProcessBuilder(Stream.concat(Stream.of("git"), words.stream()).toList())
            .directory(folder.toFile())
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(errors.toFile());
    builder.environment().clear();
    builder.environment().putAll(variables());
    Process git = builder.start();
    try {
      git.getOutputStream().close();
      while (!git.waitFor(MEASURING)) {
        measure();
      }
    } finally {
      git.descendants().forEach(ProcessHandle::destroyForcibly);
      git.destroyForcibly();
    }
    if (git.exitValue() != 0) {
      try (InputStream said = Files.newInputStream(errors)) {
        throw new IOException(
            "git %s failed: %s"
                .formatted(words.getFirst(), new String(said.readNBytes(1024), UTF_8).strip()));
      }
    }
  }

  /** Headers travel as variables, which other users cannot list, and are not saved in the clone. */
  private Map<String, String> variables() {
    List<Map.Entry<String, String>> settings = new ArrayList<>();
    settings.add(Map.entry("http.sslVerify", String.valueOf(!remote.insecure())));
    // Git would send the headers on to wherever a redirect leads.
    settings.add(
        Map.entry("http.followRedirects", remote.headers().isEmpty() ? "initial" : "false"));
    String key = "http.%s.extraHeader".formatted(remote.uri().resolve("/"));
    remote.headers().forEach((name, value) -> settings.add(Map.entry(key, name + ": " + value)));
    Map<String, String> variables = new HashMap<>();
    for (int i = 0; i < settings.size(); i++) {
      variables.put("GIT_CONFIG_KEY_" + i, settings.get(i).getKey());
      variables.put("GIT_CONFIG_VALUE_" + i, settings.get(i).getValue());
    }
    variables.put("GIT_CONFIG_COUNT", String.valueOf(settings.size()));
    variables.put("GIT_CONFIG_NOSYSTEM", "1");
    variables.put("GIT_ALLOW_PROTOCOL", "http:https:git");
    variables.put("GIT_TERMINAL_PROMPT", "0");
    variables.put("HOME", scratch.toString());
    variables.put("PATH", System.getenv().getOrDefault("PATH", "/usr/bin:/bin"));
    variables.putAll(ssh);
    return variables;
  }

  private void measure() throws IOException {
    if (System.nanoTime() - deadline > 0) {
      throw new IOException("it took longer than the node's limit");
    }
    var quota = new ArtifactQuota(limits);
    Files.walkFileTree(
        scratch,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes)
              throws IOException {
            quota.takeFile();
            quota.takeBytes(attributes.size());
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException movedMeanwhile) {
            return FileVisitResult.CONTINUE;
          }
        });
  }
}
