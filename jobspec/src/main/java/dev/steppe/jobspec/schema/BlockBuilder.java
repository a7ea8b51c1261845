package dev.steppe.jobspec.schema;

import dev.steppe.jobspec.hcl.source.Range;
import dev.steppe.jobspec.job.SourcePositions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A block on its way to or from text: only the fields that have been set, extras included, each
 * with its plain value and the place where it was written. Fields go by their components' names.
 */
public final class BlockBuilder {
  private final BlockType type;
  private final Map<String, Object> values = new HashMap<>();
  private final Map<String, Range> ranges = new HashMap<>();

  public BlockBuilder(BlockType type, @Nullable Range range) {
    this.type = type;
    if (range != null) {
      ranges.put(SourcePositions.WHOLE_BLOCK, range);
    }
  }

  /** A builder in which every field of the record is set. */
  public static BlockBuilder of(Record block) {
    var builder = new BlockBuilder(BlockType.of(block), null);
    for (Declaration field : builder.type.fields()) {
      builder.set(
          field.name(),
          switch (field.shape()) {
            case BLOCK -> field.get(block) instanceof Record child ? of(child) : null;
            case BLOCK_LIST -> field.blocks(block).stream().map(BlockBuilder::of).toList();
            default -> field.get(block);
          });
    }
    return builder;
  }

  public BlockType type() {
    return type;
  }

  public boolean has(String name) {
    return get(name) != null;
  }

  public @Nullable Object get(String name) {
    return get(type.named(name));
  }

  public @Nullable Object get(Declaration field) {
    return values.get(field.name());
  }

  /** The text of a field; empty if it is not set. */
  public String text(String name) {
    return get(name) instanceof String text ? text : "";
  }

  /** The value of a number; zero if it is not set. */
  public long number(String name) {
    return get(name) instanceof Long number ? number : 0;
  }

  public @Nullable BlockBuilder block(String name) {
    return (BlockBuilder) get(name);
  }

  /** The blocks of a single or repeated field. */
  public List<BlockBuilder> blocks(String name) {
    return asBlocks(get(name));
  }

  @SuppressWarnings("unchecked") // A repeated block holds nothing else.
  private static List<BlockBuilder> asBlocks(@Nullable Object value) {
    return switch (value) {
      case null -> List.of();
      case List<?> list -> (List<BlockBuilder>) List.copyOf(list);
      case Object single -> List.of((BlockBuilder) single);
    };
  }

  /** The single block of that name, added empty if it is not there. */
  public BlockBuilder ensure(String name) {
    return (BlockBuilder)
        values.computeIfAbsent(
            name,
            _ -> new BlockBuilder(type.named(name).block(), range(SourcePositions.WHOLE_BLOCK)));
  }

  /** Sets a field, or with null unsets it. */
  public void set(String name, @Nullable Object value) {
    values.compute(type.named(name).name(), (_, _) -> value);
  }

  public void set(String name, @Nullable Object value, @Nullable Range range) {
    set(name, value);
    if (range != null) {
      ranges.put(name, range);
    }
  }

  /** Notes where one entry of a map was written. */
  public void locate(String name, String key, Range range) {
    ranges.putIfAbsent(SourcePositions.entry(name, key), range);
  }

  public void setIfAbsent(String name, @Nullable Object value) {
    if (!has(name)) {
      set(name, value);
    }
  }

  /** Unsets a field, and returns what it held. */
  public @Nullable Object take(String name) {
    return values.remove(type.named(name).name());
  }

  /** Takes from {@code parent}, a block of the same type, each field that is not set here. */
  public void inherit(@Nullable BlockBuilder parent) {
    if (parent != null) {
      parent.values.forEach((name, value) -> {
        if (!has(name)) {
          set(name, value, parent.ranges.get(name));
        }
      });
    }
  }

  /** Visits this block, then every block inside it as the visitor has left them. */
  public void walk(Consumer<BlockBuilder> visitor) {
    visitor.accept(this);
    for (Declaration field : type.blockFields()) {
      for (BlockBuilder child : asBlocks(get(field))) {
        child.walk(visitor);
      }
    }
  }

  /** Where a field was written, or else its block. */
  public @Nullable Range range(String name) {
    return ranges.containsKey(name) ? ranges.get(name) : ranges.get(SourcePositions.WHOLE_BLOCK);
  }

  /** The record, with defaults for what is not set. Each record made is told to {@code made}. */
  public Record toRecord(BiConsumer<Record, Map<String, Range>> made) {
    Record block = type.create(field -> component(field, made));
    made.accept(block, ranges);
    return block;
  }

  private @Nullable Object component(
      Declaration field, BiConsumer<Record, Map<String, Range>> made) {
    Object value = get(field);
    if (field.shape() == Shape.BLOCK) {
      return value != null || !field.nullable() ? ensure(field.name()).toRecord(made) : null;
    }
    if (value == null) {
      return field.defaultValue();
    }
    return field.shape() == Shape.BLOCK_LIST
        ? asBlocks(value).stream().map(child -> child.toRecord(made)).toList()
        : value;
  }

  /** The record, with defaults for what is not set. */
  public Record toRecord() {
    return toRecord((_, _) -> {});
  }
}
