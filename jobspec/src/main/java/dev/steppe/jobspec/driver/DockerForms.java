package dev.steppe.jobspec.driver;

import dev.steppe.jobspec.schema.Paths;
import dev.steppe.jobspec.text.Durations;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The forms of the values that a Docker config holds as text. Validation asks of those that are
 * written out, and the node asks again once references are filled in.
 */
public final class DockerForms {
  private static final Pattern IMAGE = Pattern.compile("(https://)?\\w[\\w.:@/\\[\\]-]*");
  private static final Pattern VOLUME = Pattern.compile("[^:]+:[^:]+(:[^:]*)?");
  private static final Pattern SIZE = Pattern.compile("(\\d{1,18})([kmg]?)b?");
  private static final Pattern ULIMIT = Pattern.compile("-?\\d{1,18}(:-?\\d{1,18})?");

  /** A value in the wrong form. {@code problem} ends a sentence that starts with the key. */
  public record Flaw(String key, String value, String problem) {}

  private DockerForms() {}

  public static List<Flaw> flaws(DockerConfig config) {
    List<Flaw> flaws = new ArrayList<>();
    if (!config.image().isEmpty() && !isImage(config.image())) {
      flaws.add(flaw("image", config.image(), "be the name of an image"));
    }
    String timeout = config.imagePullTimeout();
    if (!timeout.isEmpty() && Durations.parse(timeout).isEmpty()) {
      flaws.add(flaw("image_pull_timeout", timeout, "be a duration such as \"5m\""));
    }
    for (String volume : config.volumes()) {
      if (!VOLUME.matcher(volume).matches()) {
        flaws.add(flaw("volumes", volume, "hold SOURCE:TARGET or SOURCE:TARGET:OPTIONS"));
      }
    }
    config
        .ulimit()
        .forEach((name, limit) -> {
          if (!ULIMIT.matcher(limit).matches()) {
            flaws.add(flaw("ulimit", limit, "give %s as LIMIT or SOFT:HARD".formatted(name)));
          }
        });
    return flaws;
  }

  public static boolean isImage(String name) {
    return IMAGE.matcher(name).matches() && !name.contains("..");
  }

  /** A size such as {@code 64m}, in bytes; empty if it is none, or too large. */
  public static Optional<Long> bytes(String size) {
    Matcher parts = SIZE.matcher(size.toLowerCase(Locale.ROOT));
    if (!parts.matches()) {
      return Optional.empty();
    }
    int shift = parts.group(2).isEmpty() ? 0 : 10 * ("kmg".indexOf(parts.group(2)) + 1);
    return Optional.of(Long.parseLong(parts.group(1)))
        .filter(number -> number <= Long.MAX_VALUE >> shift)
        .map(number -> number << shift);
  }

  static Flaw flaw(String key, String value, String wanted) {
    return new Flaw(key, value, "must %s, not %s".formatted(wanted, Paths.quote(value)));
  }
}
