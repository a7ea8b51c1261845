package dev.steppe.jobspec.read;

import dev.steppe.jobspec.hcl.source.Range;
import dev.steppe.jobspec.job.Limits;
import dev.steppe.jobspec.job.SourcePositions;
import dev.steppe.jobspec.schema.BlockBuilder;
import dev.steppe.jobspec.schema.Declaration;
import dev.steppe.jobspec.schema.Paths;
import dev.steppe.jobspec.schema.Problems;
import dev.steppe.jobspec.schema.Shape;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What must hold before a builder can become a record. Every other rule is validation's. */
final class BuilderChecks {

  private long characters;

  private BuilderChecks() {}

  /** Refuses a name that is too long to be copied into the names of services. */
  static void requireShortName(BlockBuilder job) {
    for (String name : List.of("id", "name")) {
      if (job.text(name).length() > Limits.CHILD_NAME_LENGTH) {
        throw Decoding.tooLarge(
            "Its " + name + " may have at most " + Limits.NAME_LENGTH + " characters.",
            job.range(name));
      }
    }
  }

  /** Refuses a job whose values, with shared blocks counted once for each use, are too many. */
  static void requireSmall(BlockBuilder job) {
    var size = new BuilderChecks();
    job.walk(block -> {
      for (Declaration field : block.type().fields()) {
        if (!field.shape().isBlock()) {
          size.count(block.get(field), 0, block);
        }
      }
    });
  }

  // A diff names each value by the keys that lead to it, so those count once for every value.
  private void count(@Nullable Object value, long keys, BlockBuilder block) {
    characters += keys + 1;
    switch (value) {
      case String text -> characters += text.length();
      case List<?> items -> items.forEach(item -> count(item, keys, block));
      case Map<?, ?> entries ->
          entries.forEach((key, entry) -> count(entry, keys + String.valueOf(key).length(), block));
      case null, default -> {}
    }
    if (characters > Limits.TEXT) {
      throw Decoding.tooLarge(
          "Its values may have at most " + Limits.TEXT + " characters in all.",
          block.range(SourcePositions.WHOLE_BLOCK));
    }
  }

  /** Reports each value that is not one of its enum's constants. */
  static void choices(BlockBuilder job, Problems problems) {
    choices(job, "", problems, new HashSet<>());
  }

  /** A value that blocks have inherited is reported once: {@code told} holds where each was. */
  private static void choices(BlockBuilder block, String path, Problems problems, Set<Range> told) {
    for (Declaration field : block.type().fields()) {
      if (field.shape().isBlock()) {
        for (BlockBuilder child : block.blocks(field.name())) {
          String name =
              field.shape() == Shape.BLOCK_LIST && !child.type().identity().isEmpty()
                  ? child.text(child.type().identity().getFirst().name())
                  : "";
          String at = Paths.field(path, field);
          choices(child, name.isEmpty() ? at : Paths.entry(at, name), problems, told);
        }
      } else if (field.shape() == Shape.CHOICE && !isLeftOut(block, field)) {
        String value =
            block.has(field.name())
                ? block.text(field.name())
                : String.valueOf(field.defaultValue());
        Range range = block.range(field.name());
        if (!field.choices().contains(value) && (range == null || told.add(range))) {
          problems.add(
              value.isEmpty() ? "Missing argument" : "Invalid value",
              Paths.field(path, field) + " " + field.mustBeOneOf(value),
              range);
        }
      }
    }
  }

  private static boolean isLeftOut(BlockBuilder block, Declaration field) {
    return field.nullable() && block.text(field.name()).isEmpty();
  }
}
