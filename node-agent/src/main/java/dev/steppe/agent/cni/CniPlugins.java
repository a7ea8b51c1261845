package dev.steppe.agent.cni;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.MissingNode;

/** Runs the node's CNI plugins, as the specification says. */
record CniPlugins(CniSettings settings) {
  /** Plugins run such programs as iptables. */
  private static final String PATH =
      System.getenv().getOrDefault("PATH", "") + ":/usr/sbin:/usr/bin:/sbin:/bin";

  private static final int MAX_OUTPUT_BYTES = 1024 * 1024;
  private static final int MAX_MESSAGE = 1000;
  private static final int KILLED = 137;

  Optional<Path> find(String type) {
    return settings.folders().stream()
        .filter(_ -> type.matches("\\w[\\w.-]*"))
        .map(folder -> folder.resolve(type))
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst();
  }

  /**
   * Calls one plugin and returns its result.
   *
   * @param folder the attachment's. A plugin holds a lock on it, and is never cut short but by its
   *     time limit, so one that outlives its agent ends before the next agent's call begins
   */
  JsonNode call(Path folder, JsonNode config, Map<String, String> variables) throws IOException {
    String type = config.path("type").asString("");
    Path program =
        find(type)
            .orElseThrow(() ->
                new IOException("the plugin \"%s\" is not in the node's cni.path".formatted(type)));
    String call = UUID.randomUUID().toString();
    Path input = Files.writeString(folder.resolve(call + ".in"), config.toString());
    Path output = folder.resolve(call + ".out");
    Path errors = folder.resolve(call + ".err");
    try {
      String limit = String.valueOf(settings.timeout().toSeconds());
      var builder =
          new ProcessBuilder(
                  "flock",
                  "--close",
                  folder.toString(),
                  "timeout",
                  "--signal=KILL",
                  limit,
                  program.toString())
              .redirectInput(input.toFile())
              .redirectOutput(output.toFile())
              .redirectError(errors.toFile());
      builder.environment().clear();
      builder.environment().putAll(variables);
      builder.environment().put("PATH", PATH);
      builder
          .environment()
          .put("CNI_PATH", settings.folders().stream().map(Path::toString).collect(joining(":")));
      // Not to be interrupted: the plugin might not have its lock yet when the next call asks.
      int code = builder.start().onExit().join().exitValue();
      JsonNode answer = json(start(output));
      if (code != 0) {
        String said =
            code == KILLED
                ? "it was killed, as it is after %s s".formatted(limit)
                : reason(answer, start(errors), code);
        throw new IOException("the plugin \"%s\" failed: %s".formatted(type, said));
      }
      return answer;
    } finally {
      for (Path file : List.of(input, output, errors)) {
        Files.deleteIfExists(file);
      }
    }
  }

  private static String reason(JsonNode error, String printed, int code) {
    String said =
        (error.path("msg").asString(printed) + " " + error.path("details").asString("")).strip();
    return said.isEmpty()
        ? "it exited with " + code
        : said.substring(0, Math.min(said.length(), MAX_MESSAGE));
  }

  private static JsonNode json(String text) {
    try {
      return JsonMapper.shared().readTree(text);
    } catch (JacksonException none) {
      return MissingNode.getInstance();
    }
  }

  private static String start(Path file) throws IOException {
    try (InputStream content = new FileInputStream(file.toFile())) {
      return new String(content.readNBytes(MAX_OUTPUT_BYTES), UTF_8);
    }
  }
}
