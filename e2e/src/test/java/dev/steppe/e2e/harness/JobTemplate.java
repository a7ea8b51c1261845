package dev.steppe.e2e.harness;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Job files among the tests' resources, with marks such as {@code @NAME@} to fill in. */
public final class JobTemplate {
  private static final Pattern MARK = Pattern.compile("@([A-Z]+)@");

  private JobTemplate() {}

  public static String fill(String resource, Map<String, ?> marks) {
    try (InputStream template = JobTemplate.class.getResourceAsStream(resource)) {
      return MARK.matcher(new String(template.readAllBytes(), StandardCharsets.UTF_8))
          .replaceAll(mark -> Matcher.quoteReplacement(marks.get(mark.group(1)).toString()));
    } catch (IOException e) {
      // Not an UncheckedIOException, which the fault run takes for a server that is away.
      throw new IllegalStateException(e);
    }
  }
}
