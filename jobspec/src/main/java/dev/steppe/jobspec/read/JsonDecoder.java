package dev.steppe.jobspec.read;

import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.Limits;
import dev.steppe.jobspec.schema.BlockBuilder;
import dev.steppe.jobspec.schema.BlockType;
import dev.steppe.jobspec.schema.Declaration;
import dev.steppe.jobspec.schema.Paths;
import dev.steppe.jobspec.schema.Shape;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads a JSON object into a builder. */
final class JsonDecoder {
  /** Whose names the JSON uses. */
  enum Dialect {
    NOMAD,
    STORED
  }

  private final Decoding decoding;
  private final Dialect dialect;

  JsonDecoder(Decoding decoding, Dialect dialect) {
    this.decoding = decoding;
    this.dialect = dialect;
  }

  BlockBuilder job(JsonNode job) {
    return block(BlockType.of(Job.class), job, "Job");
  }

  private BlockBuilder block(BlockType type, JsonNode object, String path) {
    BlockBuilder builder = decoding.open(type, null);
    if (!object.isObject()) {
      decoding.error("Invalid value", path + " must be an object.", null);
      return builder;
    }
    for (Map.Entry<String, JsonNode> property : object.properties()) {
      String name = property.getKey();
      Declaration field = find(type, name);
      if (field == null) {
        if (dialect == Dialect.NOMAD && ZeroValues.isZero(property.getValue())) {
          // A newer client sends the fields that it knows, whether or not the job sets them.
          continue;
        }
        Stream<String> known =
            type.accepted().stream().filter(Declaration::inJson).map(Declaration::json);
        decoding.error(
            "Unknown field",
            path + " has no field named " + Paths.quote(name) + "." + hint(type, name, known),
            null);
      } else if (!property.getValue().isNull() && !field.field().ignored()) {
        field(builder, field, property.getValue(), path + "." + name);
      }
    }
    return builder;
  }

  private @Nullable Declaration find(BlockType type, String name) {
    return switch (dialect) {
      case NOMAD -> type.inJson(name);
      case STORED -> type.component(name);
    };
  }

  private String hint(BlockType type, String name, Stream<String> known) {
    Declaration inHcl = type.inHcl(name.toLowerCase(Locale.ROOT));
    return inHcl != null && inHcl.inJson()
        ? " Did you mean \"" + inHcl.json() + "\"?"
        : decoding.didYouMean(name, known);
  }

  private void field(BlockBuilder builder, Declaration field, JsonNode value, String path) {
    if (builder.has(field.name())) {
      decoding.error("Duplicate field", path + " is given twice, in different spellings.", null);
    } else if (field.shape() == Shape.BLOCK) {
      builder.set(field.name(), block(field.block(), value, path));
    } else if (field.shape() == Shape.BLOCK_LIST) {
      decoding.storeBlocks(builder, field, blocks(field, value, path), path);
    } else {
      decoding.store(builder, field, Objects.requireNonNull(data(value, 0)), path, null);
    }
  }

  private List<BlockBuilder> blocks(Declaration field, JsonNode value, String path) {
    var blocks = new ArrayList<BlockBuilder>();
    boolean keyed = dialect == Dialect.NOMAD && field.field().jsonMap();
    if (keyed ? !value.isObject() : !value.isArray()) {
      decoding.error(
          "Invalid value", path + " must be " + (keyed ? "an object." : "an array."), null);
    } else if (keyed) {
      for (Map.Entry<String, JsonNode> entry : value.properties()) {
        String at = Paths.entry(path, entry.getKey());
        BlockBuilder block = block(field.block(), entry.getValue(), at);
        decoding.store(block, field.label().orElseThrow(), entry.getKey(), at, null);
        blocks.add(block);
      }
    } else {
      for (JsonNode item : value) {
        blocks.add(block(field.block(), item, path + "[" + blocks.size() + "]"));
      }
    }
    return blocks;
  }

  // What lies past the depth limit is cut short, to be refused when the value is stored.
  private static @Nullable Object data(JsonNode node, int depth) {
    if (depth > Limits.VALUE_DEPTH + 1) {
      return List.of();
    }
    if (node.isArray()) {
      List<@Nullable Object> items = new ArrayList<>();
      node.forEach(item -> items.add(data(item, depth + 1)));
      return items;
    }
    if (node.isObject()) {
      Map<String, @Nullable Object> entries = new LinkedHashMap<>();
      node.forEachEntry((key, entry) -> entries.put(key, data(entry, depth + 1)));
      return entries;
    }
    if (node.isNumber()) {
      return node.decimalValueOpt().<Object>map(number -> number).orElseGet(node::asString);
    }
    return node.isNull() ? null : node.isBoolean() ? (Object) node.booleanValue() : node.asString();
  }
}
