package dev.steppe.jobspec.driver;

import dev.steppe.jobspec.job.Limits;
import dev.steppe.jobspec.schema.BlockBuilder;
import dev.steppe.jobspec.schema.BlockType;
import dev.steppe.jobspec.schema.Coercion;
import dev.steppe.jobspec.schema.Declaration;
import dev.steppe.jobspec.schema.Paths;
import dev.steppe.jobspec.schema.Shape;
import dev.steppe.jobspec.text.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Reads a driver's untyped config into a builder of its record. */
final class ConfigDecoder {
  private final Consumer<ConfigError> errors;
  private String topKey = "";
  private int found;

  ConfigDecoder(Consumer<ConfigError> errors) {
    this.errors = errors;
  }

  BlockBuilder decode(BlockType type, Map<String, Object> config, String path) {
    var builder = new BlockBuilder(type, null);
    config.forEach((key, value) -> {
      topKey = key;
      entry(builder, key, value, path);
    });

    return builder;
  }

  private void entry(BlockBuilder builder, String key, Object value, String parent) {
    if (found > Limits.ERRORS) {
      return;
    }
    Declaration field = builder.type().inHcl(key);
    if (field == null) {
      List<String> known = builder.type().accepted().stream().map(Declaration::hcl).toList();
      error(
          "Unsupported argument",
          parent
              + " has no argument named "
              + Paths.quote(key)
              + "."
              + (key.equals("dynamic")
                  ? " As in Nomad, dynamic blocks are not expanded in config; build a list instead, such as mounts = [for ...]."
                  : Names.didYouMean(key, known)));
      return;
    }
    String path = Paths.field(parent, field);
    if (field.shape().isBlock()) {
      blocks(builder, field, value instanceof List<?> items ? items : List.of(value), path);
      return;
    }
    try {
      builder.set(field.name(), Coercion.convert(field, value));
    } catch (Coercion.Mismatch e) {
      error("Invalid value", path + " " + e.getMessage() + ".");
    }
  }

  private void blocks(BlockBuilder builder, Declaration field, List<?> items, String path) {
    var blocks = new ArrayList<BlockBuilder>();
    for (Object item : items) {
      if (item instanceof Map<?, ?> entries) {
        var block = new BlockBuilder(field.block(), null);
        entries.forEach((key, value) -> entry(block, String.valueOf(key), value, path));
        blocks.add(block);
      } else {
        error("Invalid value", path + " must be a block, but has " + Coercion.describe(item) + ".");
      }
    }
    if (field.shape() == Shape.BLOCK_LIST) {
      builder.set(field.name(), blocks);
    } else if (blocks.size() > 1) {
      error("Duplicate " + field.hcl() + " block", path + " may be given only once.");
    } else if (!blocks.isEmpty()) {
      builder.set(field.name(), blocks.getFirst());
    }
  }

  private void error(String summary, String detail) {
    found++;
    errors.accept(new ConfigError(topKey, summary, detail));
  }
}
