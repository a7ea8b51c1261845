package dev.steppe.jobspec.diff;

import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.schema.BlockType;
import dev.steppe.jobspec.schema.Declaration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;

/** Whether two jobs mean the same, however each was written. */
public final class JobEquivalence {
  private JobEquivalence() {}

  public static boolean same(Job a, Job b) {
    return a.equals(b) || canonical(a).equals(canonical(b));
  }

  /**
   * A SHA-256 in hex that is equal for two jobs exactly when they mean the same. It covers secrets,
   * so a weak one could be guessed from it: key it before it is shown to anyone.
   */
  public static String digest(Job job) {
    return DigestUtils.sha256Hex(canonical(job));
  }

  /** Text that is equal for two blocks exactly when they mean the same. */
  static String canonical(Record block) {
    return canonicalWithout(block, List.of());
  }

  // Defaults are left out and names are sorted, so adding a field to the model changes no digest.
  static String canonicalWithout(Record block, List<Declaration> leftOut) {
    var parts = new ArrayList<String>();
    for (Declaration field : BlockType.of(block).fields()) {
      if (field.compared()
          && !leftOut.contains(field)
          && !Objects.equals(field.meaning(block), field.defaultValue())) {
        String value = field.shape().isBlock() ? blocks(field, block) : flat(field, block);
        if (!value.isEmpty() || !field.isZero(field.defaultValue())) {
          parts.add(field.name() + "(" + value + ")");
        }
      }
    }
    Collections.sort(parts);
    return "{" + String.join("", parts) + "}";
  }

  private static String blocks(Declaration field, Record parent) {
    Stream<String> blocks = field.blocks(parent).stream().map(JobEquivalence::canonical);
    return (field.ordered() ? blocks : blocks.sorted()).collect(Collectors.joining());
  }

  // Each piece of a user's text follows its length, so none can pass for structure.
  private static String flat(Declaration field, Record block) {
    var text = new StringBuilder();
    FlatValues.of(field, block)
        .forEach((key, value) -> {
          for (Object step : key.steps()) {
            if (step instanceof String name) {
              text.append('.').append(name.length()).append(':').append(name);
            } else {
              text.append('#').append(step);
            }
          }
          text.append('=').append(value.length()).append(':').append(value);
        });
    return text.toString();
  }
}
