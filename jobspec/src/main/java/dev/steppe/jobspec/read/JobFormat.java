package dev.steppe.jobspec.read;

import dev.steppe.jobspec.hcl.source.Source;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.render.JobJson;
import dev.steppe.jobspec.schema.BlockBuilder;
import dev.steppe.jobspec.schema.BlockType;
import dev.steppe.jobspec.schema.Coercion;
import dev.steppe.jobspec.schema.Declaration;
import dev.steppe.jobspec.schema.Problems;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * A job as Steppe stores it: {@code {"format": 1, "job": {...}}}, with the components' own names.
 * Reading applies no merging and no validation, so a stored job stays exactly what it was.
 */
public final class JobFormat {
  private static final int FORMAT = 1;

  private JobFormat() {}

  public static String write(Job job) {
    return JsonText.write(toJson(job));
  }

  public static Job read(String stored) {
    return fromJson(JsonText.parse(new Source("stored job", stored)));
  }

  public static ObjectNode toJson(Job job) {
    return JsonNodeFactory.instance.objectNode().put("format", FORMAT).set("job", block(job));
  }

  /** Throws a {@link DiagnosticsException} for what this release cannot read in full. */
  public static Job fromJson(JsonNode stored) {
    var problems = new Problems();
    if (stored.path("format").asInt(0) != FORMAT) {
      problems.add(
          "Unknown job format",
          "This release of Steppe reads stored jobs of format "
              + FORMAT
              + " only. A newer one may have written this job.",
          null);
      problems.throwIfAny();
    }
    BlockBuilder job =
        new JsonDecoder(new Decoding(problems, /* limited= */ false), JsonDecoder.Dialect.STORED)
            .job(stored.path("job"));
    BuilderChecks.choices(job, problems);
    problems.throwIfAny();
    return (Job) job.toRecord();
  }

  // A value is left out only when it and its default are both zero. So a default can change
  // without changing stored jobs, and a field that is added later reads as its default.
  private static ObjectNode block(Record block) {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    for (Declaration field : BlockType.of(block).fields()) {
      Object value = field.get(block);
      if (value != null && !(field.isZero(value) && field.isZero(field.defaultValue()))) {
        json.set(
            field.name(),
            switch (field.shape()) {
              case BLOCK -> block((Record) value);
              case BLOCK_LIST ->
                  json.arrayNode()
                      .addAll(field.blocks(block).stream().map(JobFormat::block).toList());
              case DURATION -> json.stringNode(Coercion.spell(value));
              default -> JobJson.value(value);
            });
      }
    }
    return json;
  }
}
