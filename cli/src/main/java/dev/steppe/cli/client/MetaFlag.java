package dev.steppe.cli.client;

import java.util.Map;
import java.util.TreeMap;
import picocli.CommandLine.Option;

/** Edits to an object's meta. */
public final class MetaFlag {
  @Option(
      names = "-meta",
      paramLabel = "KEY=VALUE",
      description = "Set a key, or with an empty value remove it. May be repeated.")
  Map<String, String> edits = new TreeMap<>();

  public Map<String, String> appliedTo(Map<String, String> meta) {
    Map<String, String> merged = new TreeMap<>(meta);
    edits.forEach((key, value) -> merged.compute(key, (_, _) -> value.isEmpty() ? null : value));
    return merged;
  }
}
