package dev.steppe.jobspec.render;

import dev.steppe.jobspec.job.Field;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.schema.BlockType;
import dev.steppe.jobspec.schema.Declaration;
import dev.steppe.jobspec.schema.Shape;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Describes Nomad's JSON for a job in JSON Schema, as OpenAPI 3.1 takes it. */
public final class JobJsonSchema {
  private final Map<String, ObjectNode> schemas = new TreeMap<>();
  private final String referencePrefix;

  private JobJsonSchema(String referencePrefix) {
    this.referencePrefix = referencePrefix;
  }

  /**
   * A schema for each block, by name: {@code Job}, {@code JobTaskGroup}, {@code JobTask} and so on.
   *
   * @param referencePrefix what precedes a name in a reference, such as "#/components/schemas/"
   */
  public static Map<String, ObjectNode> schemas(String referencePrefix) {
    var all = new JobJsonSchema(referencePrefix);
    all.describe(BlockType.of(Job.class), "A job: what to run, where, and how to update it.");
    return Collections.unmodifiableMap(all.schemas);
  }

  /** Adds the block's schema if it is new, and returns its name. */
  private String describe(BlockType type, String description) {
    String name = type.is(Job.class) ? "Job" : "Job" + type.name();
    if (!schemas.containsKey(name)) {
      ObjectNode schema = typed("object").put("description", description);
      schemas.put(name, schema);
      ObjectNode properties = schema.putObject("properties");
      type.accepted().stream()
          .filter(Declaration::inJson)
          .forEach(field -> properties.set(field.json(), property(field)));
    }
    return name;
  }

  private ObjectNode property(Declaration field) {
    Field declared = field.field();
    ObjectNode schema = shape(field);
    schema.put(
        "description",
        declared.doc()
            + (field.shape() == Shape.DURATION ? " In nanoseconds." : "")
            + (declared.supported() ? "" : " Not supported yet."));
    Object defaultValue = field.defaultValue();
    if (defaultValue != null && !field.isZero(defaultValue)) {
      schema.set("default", JobJson.value(defaultValue));
    }
    if (!field.choices().isEmpty()) {
      // Nomad's clients send an empty string for a choice that was not made.
      schema.set(
          "enum", JobJson.value(Stream.concat(field.choices().stream(), Stream.of("")).toList()));
    }
    if (declared.min() != Long.MIN_VALUE) {
      schema.put("minimum", declared.min());
    }
    if (declared.max() != Long.MAX_VALUE) {
      schema.put("maximum", declared.max());
    }
    return declared.ignored() ? schema.put("readOnly", true) : schema;
  }

  private ObjectNode shape(Declaration field) {
    return switch (field.shape()) {
      case TEXT, CHOICE -> typed("string");
      case NUMBER, DURATION -> typed("integer").put("format", "int64");
      case BOOLEAN -> typed("boolean");
      case TEXT_LIST -> listOf(typed("string"));
      case NUMBER_LIST -> listOf(typed("integer"));
      case TEXT_MAP -> mapOf(typed("string"));
      case MULTI_MAP -> mapOf(listOf(typed("string")));
      case FREE_MAP -> typed("object").put("additionalProperties", true);
      case BLOCK -> reference(field);
      case BLOCK_LIST ->
          field.field().jsonMap() ? mapOf(reference(field)) : listOf(reference(field));
    };
  }

  private ObjectNode reference(Declaration field) {
    String name = describe(field.block(), field.field().doc());
    return JsonNodeFactory.instance.objectNode().put("$ref", referencePrefix + name);
  }

  private static ObjectNode listOf(ObjectNode items) {
    return typed("array").set("items", items);
  }

  private static ObjectNode mapOf(ObjectNode values) {
    return typed("object").set("additionalProperties", values);
  }

  private static ObjectNode typed(String type) {
    return JsonNodeFactory.instance.objectNode().put("type", type);
  }
}
