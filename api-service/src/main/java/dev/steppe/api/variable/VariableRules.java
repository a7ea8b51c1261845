package dev.steppe.api.variable;

import static dev.steppe.api.platform.error.Refusal.invalid;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steppe.jobspec.text.Names;
import java.util.Map;
import java.util.regex.Pattern;

/** What may be stored, which is what Nomad allows. */
public final class VariableRules {
  private static final Pattern PATH = Pattern.compile("[a-zA-Z0-9_~/-]{1,128}");
  private static final Pattern OPEN_PART_OF_NOMAD =
      Pattern.compile("nomad/(jobs(/.*)?|job-templates/.+)");
  private static final int MAX_BYTES = 64 << 10;

  private VariableRules() {}

  static boolean isPath(String text) {
    return PATH.matcher(text).matches();
  }

  public static void check(String path, Map<String, String> items) {
    checkPath(path);
    if (items.isEmpty()) {
      throw invalid("variable missing required Items object");
    }
    checkSize(items);
  }

  static void checkPath(String path) {
    if (!isPath(path)) {
      throw invalid(
          "invalid path %s: use up to 128 letters, digits and the characters - _ ~ /"
              .formatted(Names.quoted(path)));
    }
    if ((path + "/").startsWith("nomad/") && !OPEN_PART_OF_NOMAD.matcher(path).matches()) {
      throw invalid(
          "The path \"%s\" is reserved: under \"nomad\", use \"nomad/jobs\" or a path below it or below \"nomad/job-templates\"."
              .formatted(path));
    }
  }

  static void checkSize(Map<String, String> items) {
    long bytes =
        items.entrySet().stream()
            .mapToLong(item -> (item.getKey() + item.getValue()).getBytes(UTF_8).length)
            .sum();
    if (bytes > MAX_BYTES) {
      throw invalid(
          "variables are limited to 64KiB in total size, and this one has %d bytes"
              .formatted(bytes));
    }
  }
}
