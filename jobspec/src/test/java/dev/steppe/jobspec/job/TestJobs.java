package dev.steppe.jobspec.job;

import dev.steppe.jobspec.hcl.Inputs;
import dev.steppe.jobspec.hcl.source.Source;
import dev.steppe.jobspec.read.JobReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Small jobs for tests, written as a user would write them. */
public final class TestJobs {
  /** The least that a task needs. */
  public static final String RUNNABLE =
      """
      driver = "raw_exec"
      config { command = "/bin/true" }
      """;

  private TestJobs() {}

  public static Inputs inputs() {
    return Inputs.of(new SplittableRandom(0));
  }

  public static JobFile file(String text) {
    return JobReader.read(new Source("test.nomad.hcl", text), inputs());
  }

  /** Job {@code j} with group {@code g} and task {@code t}. A semicolon stands for a new line. */
  public static String text(String inJob, String inGroup, String inTask) {
    String task = inTask.contains("driver =") ? inTask : RUNNABLE + inTask;
    return ("job \"j\" {\n"
            + inJob
            + "\ngroup \"g\" {\n"
            + inGroup
            + "\ntask \"t\" {\n"
            + task
            + "\n}\n}\n}\n")
        .replace(';', '\n')
        .replace('\'', '"');
  }

  /** As {@link #text}, with {@code snippet} in the job, the group or the task. */
  public static String in(String where, String snippet) {
    return switch (where) {
      case "job" -> text(snippet, "", "");
      case "group" -> text("", snippet, "");
      case "task" -> text("", "", snippet);
      case "batch" -> text("type = 'batch';" + snippet, "", "");
      case "system" -> text("type = 'system'", snippet, "");
      case "service" ->
          text(
              "",
              "network {; port 'http' {}; port 'admin' {}; }; service {; name = 'web'; port = 'http';"
                  + snippet
                  + ";}",
              "");
      case "check" ->
          in("service", "check {; name = 'c'; interval = '5s'; timeout = '1s';" + snippet + ";}");
      default -> throw new IllegalArgumentException(where);
    };
  }

  public static Job job(String where, String snippet) {
    return JobReader.read(in(where, snippet));
  }

  /** A document among the tests' resources. */
  public static String resource(String name) {
    try (var in = TestJobs.class.getResourceAsStream(name)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Every value in a document by its path, but for those that are null or empty. */
  public static Map<String, String> leaves(JsonNode json) {
    var leaves = new TreeMap<String, String>();
    collect(json, "", leaves);
    return leaves;
  }

  /** The values that differ between two documents, where null, absent and empty are equal. */
  public static List<String> differences(JsonNode expected, JsonNode actual) {
    Map<String, String> wanted = leaves(expected);
    Map<String, String> got = leaves(actual);
    return Stream.concat(wanted.keySet().stream(), got.keySet().stream())
        .distinct()
        .filter(path -> !Objects.equals(wanted.get(path), got.get(path)))
        .map(path -> path + ": expected " + wanted.get(path) + ", got " + got.get(path))
        .toList();
  }

  private static void collect(JsonNode node, String path, Map<String, String> leaves) {
    if (node.isObject()) {
      node.forEachEntry((name, value) -> collect(value, path + "." + name, leaves));
    } else if (node.isArray()) {
      for (int i = 0; i < node.size(); i++) {
        collect(node.get(i), path + "[" + i + "]", leaves);
      }
    } else if (!node.isNull() && !node.toString().equals("\"\"")) {
      leaves.put(path, node.toString());
    }
  }
}
