package dev.steppe.jobspec.render;

import dev.steppe.jobspec.job.Identity;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.Network;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.schema.BlockBuilder;
import dev.steppe.jobspec.schema.Declaration;
import dev.steppe.jobspec.schema.Shape;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Writes a job as the JSON of Nomad's API. Blocks keep the order in which they were submitted. */
public final class JobJson {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  private final boolean complete;

  private JobJson(boolean complete) {
    this.complete = complete;
  }

  /** The whole job. What only a server knows, such as {@code Version}, is zero, for it to set. */
  public static ObjectNode toNomad(Job job) {
    return toNomad(BlockBuilder.of(job), true);
  }

  /**
   * A job that is still being built.
   *
   * @param complete whether to write fields that are not set too, as null or zero
   */
  public static ObjectNode toNomad(BlockBuilder job, boolean complete) {
    ObjectNode json = new JobJson(complete).block(job);
    if (complete && job.text("payload").isEmpty()) {
      json.putNull("Payload");
    }
    return json;
  }

  /** A plain value that is not a block. A duration is its number of nanoseconds. */
  public static JsonNode value(Object plain) {
    return switch (plain) {
      case Boolean bool -> NODES.booleanNode(bool);
      case BigDecimal number -> NODES.numberNode(number);
      case Double number -> NODES.numberNode(number);
      case Number number -> whole(number.longValue());
      case Duration duration -> whole(duration.toNanos());
      case List<?> items -> NODES.arrayNode().addAll(items.stream().map(JobJson::value).toList());
      case Map<?, ?> entries -> {
        ObjectNode object = NODES.objectNode();
        entries.forEach((key, entry) -> object.set(String.valueOf(key), value(entry)));
        yield object;
      }
      default -> NODES.stringNode(plain.toString());
    };
  }

  // The node that a parser would make, so that a tree equals its own text read back.
  private static JsonNode whole(long number) {
    return number == (int) number ? NODES.numberNode((int) number) : NODES.numberNode(number);
  }

  private ObjectNode block(BlockBuilder block) {
    ObjectNode json = NODES.objectNode();
    for (Declaration field : block.type().accepted()) {
      JsonNode value = field.inJson() ? field(block, field) : null;
      if (value != null && (complete || !value.isNull())) {
        json.set(field.json(), value);
      }
    }
    if (block.type().is(Network.class)) {
      var ports =
          block.blocks("ports").stream()
              .collect(Collectors.partitioningBy(port -> port.number("staticPort") != 0));
      json.set("ReservedPorts", array(ports.getOrDefault(true, List.of())));
      json.set("DynamicPorts", array(ports.getOrDefault(false, List.of())));
    } else if (block.type().is(Task.class)) {
      var named = new ArrayList<>(block.blocks("identities"));
      named.stream()
          .filter(identity -> ((Identity) identity.toRecord()).isDefault())
          .findFirst()
          .ifPresent(unnamed -> {
            named.removeIf(each -> each == unnamed);
            json.set("Identity", block(unnamed));
            json.set("Identities", array(named));
          });
    }
    return json;
  }

  private JsonNode field(BlockBuilder block, Declaration field) {
    Object value = block.get(field.name());
    if (value == null && complete && field.field().implied().isEmpty()) {
      value = field.defaultValue();
    } else if (value == null && complete && field.defaultValue() instanceof String) {
      value = "";
    }
    return switch (value) {
      case null -> NODES.nullNode();
      // A job's own reschedule and migrate are shown as written: only their copies get defaults.
      case BlockBuilder child when !block.type().fields().contains(field) ->
          new JobJson(false).block(child);
      case BlockBuilder child -> block(child);
      case List<?> items when items.isEmpty() -> NODES.nullNode();
      case Map<?, ?> entries when entries.isEmpty() -> NODES.nullNode();
      case List<?> _ when field.field().jsonMap() -> {
        ObjectNode byLabel = NODES.objectNode();
        String label = field.label().orElseThrow().name();
        block.blocks(field.name()).forEach(child -> byLabel.set(child.text(label), block(child)));
        yield byLabel;
      }
      case List<?> _ when field.shape() == Shape.BLOCK_LIST -> array(block.blocks(field.name()));
      default -> value(value);
    };
  }

  private JsonNode array(List<BlockBuilder> blocks) {
    return blocks.isEmpty()
        ? NODES.nullNode()
        : NODES.arrayNode().addAll(blocks.stream().map(this::block).toList());
  }
}
