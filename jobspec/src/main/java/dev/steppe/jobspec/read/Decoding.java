package dev.steppe.jobspec.read;

import dev.steppe.jobspec.hcl.source.Diagnostic;
import dev.steppe.jobspec.hcl.source.DiagnosticsException;
import dev.steppe.jobspec.hcl.source.Range;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.Limits;
import dev.steppe.jobspec.job.SourcePositions;
import dev.steppe.jobspec.schema.BlockBuilder;
import dev.steppe.jobspec.schema.BlockType;
import dev.steppe.jobspec.schema.Coercion;
import dev.steppe.jobspec.schema.Declaration;
import dev.steppe.jobspec.schema.Problems;
import dev.steppe.jobspec.text.Names;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the HCL and JSON decoders share: storing a value, and the limits on a job's size. */
final class Decoding {
  private final Problems problems;
  private final boolean limited;
  private int blocks;
  private int entries;

  /** Unless {@code limited}, size is no limit: what was accepted once must always be readable. */
  Decoding(Problems problems, boolean limited) {
    this.problems = problems;
    this.limited = limited;
  }

  void error(String summary, String detail, @Nullable Range range) {
    problems.add(summary, detail, range);
  }

  /** A sentence that offers the nearest known name. Sought only while it would be shown. */
  String didYouMean(String given, Stream<String> known) {
    return problems.isFull() ? "" : Names.didYouMean(given, known.toList());
  }

  BlockBuilder open(BlockType type, @Nullable Range range) {
    if (limited && ++blocks > Limits.BLOCKS) {
      throw tooLarge("A job may have at most " + Limits.BLOCKS + " blocks.", range);
    }
    return new BlockBuilder(type, range);
  }

  /** Stores untyped data in a field that is not a block, or says why it does not fit. */
  void store(
      BlockBuilder builder, Declaration field, Object data, String path, @Nullable Range range) {
    if (limited) {
      countEntries(data, path, range);
    }
    try {
      Object value = Coercion.convert(field, data);
      if (limited
          && value instanceof String text
          && isName(builder, field)
          && text.length() > Limits.NAME_LENGTH) {
        error(
            "Name too long",
            path + " may have at most " + Limits.NAME_LENGTH + " characters.",
            range);
      } else {
        builder.set(field.name(), value, range);
      }
    } catch (Coercion.Mismatch e) {
      error("Invalid value", path + " " + e.getMessage() + ".", range);
    }
  }

  void storeBlocks(
      BlockBuilder builder, Declaration field, List<BlockBuilder> children, String path) {
    if (limited && children.size() > Limits.REPEATS) {
      throw tooLarge(
          path + " may be repeated at most " + Limits.REPEATS + " times.",
          children.get(Limits.REPEATS).range(SourcePositions.WHOLE_BLOCK));
    }
    builder.set(field.name(), List.copyOf(children));
  }

  static DiagnosticsException tooLarge(String detail, @Nullable Range range) {
    return new DiagnosticsException(List.of(new Diagnostic("Job too large", detail, range)));
  }

  // Counted before anything is converted or copied, so that refusing costs little.
  private void countEntries(@Nullable Object data, String path, @Nullable Range range) {
    Collection<?> inside =
        switch (data) {
          case List<?> items -> items;
          case Map<?, ?> map -> map.values();
          case null, default -> List.of();
        };
    entries += inside.size();
    if (entries > Limits.ENTRIES) {
      throw tooLarge(
          "A job's lists and maps may have at most %d entries in all, and %s goes past that."
              .formatted(Limits.ENTRIES, path),
          range);
    }
    inside.forEach(entry -> countEntries(entry, path, range));
  }

  // Checked this early because defaults copy names into other fields. The ID of a launched child
  // is longer than its parent's, so validation checks those.
  private static boolean isName(BlockBuilder builder, Declaration field) {
    return field.field().label() && !builder.type().is(Job.class);
  }
}
