package dev.steppe.jobspec.read;

import dev.steppe.jobspec.connect.ConnectFolding;
import dev.steppe.jobspec.hcl.Document;
import dev.steppe.jobspec.hcl.Hcl;
import dev.steppe.jobspec.hcl.Inputs;
import dev.steppe.jobspec.hcl.source.DiagnosticsException;
import dev.steppe.jobspec.hcl.source.Range;
import dev.steppe.jobspec.hcl.source.Source;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.JobFile;
import dev.steppe.jobspec.job.SourcePositions;
import dev.steppe.jobspec.render.JobJson;
import dev.steppe.jobspec.schema.BlockBuilder;
import dev.steppe.jobspec.schema.Problems;
import dev.steppe.jobspec.validate.JobValidator;
import java.util.Collection;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The one way in for a job: HCL, HCL written as JSON, or the JSON of Nomad's API, with or without
 * its {@code Job} wrapper. The result has every default filled in, but has not been validated.
 *
 * <p>Each method throws a {@link DiagnosticsException} that holds everything it found wrong.
 */
public final class JobReader {
  private final Problems errors = new Problems();
  private final Problems warnings = new Problems();
  private final Decoding decoding = new Decoding(errors, /* limited= */ true);
  private @Nullable Document document;

  private JobReader() {}

  /** Reads text that needs no variables or files. Its random functions are always seeded alike. */
  public static Job read(String text) {
    return read(new Source("job", text), Inputs.of(new SplittableRandom(0))).job();
  }

  /** Reads the JSON of Nomad's API. */
  public static Job read(JsonNode json) {
    return readJson(json).job();
  }

  /** Reads a job file in any of the formats. */
  public static JobFile read(Source source, Inputs inputs) {
    var reader = new JobReader();
    return reader.finish(reader.decode(source, inputs));
  }

  /**
   * Reads the JSON of Nomad's API. What a server adds to a job, such as its version, is ignored.
   */
  public static JobFile readJson(JsonNode json) {
    var reader = new JobReader();
    return reader.finish(reader.decode(json));
  }

  /**
   * The answer of Nomad's parse route, which is no more validated than Nomad's is.
   *
   * @param canonicalize whether to fill in defaults; without it, only what was written is there
   */
  public static ObjectNode parse(Source source, Inputs inputs, boolean canonicalize) {
    var reader = new JobReader();
    BlockBuilder job = reader.decode(source, inputs);
    reader.errors.throwIfAny();
    expand(job, canonicalize);
    return JobJson.toNomad(job, canonicalize);
  }

  private BlockBuilder decode(Source source, Inputs inputs) {
    // The language refuses what is too long, before anything is parsed.
    if (source.text().length() <= Hcl.MAX_SOURCE_CHARS
        && source.text().stripLeading().startsWith("{")) {
      JsonNode json = JsonText.parse(source);
      if (!isHcl(json)) {
        return decode(json);
      }
    }
    Document evaluated = Hcl.evaluateJob(source, inputs, HclDecoder::labels);
    document = evaluated;
    evaluated.diagnostics().forEach(errors::add);
    BlockBuilder job = new HclDecoder(decoding).file(evaluated);
    if (job == null || !evaluated.diagnostics().isEmpty()) {
      throw new DiagnosticsException(errors.list());
    }
    return job;
  }

  private static boolean isHcl(JsonNode json) {
    return json.has("job")
        && !json.path("job").path("ID").isString()
        && !json.path("job").path("TaskGroups").isArray();
  }

  private BlockBuilder decode(JsonNode json) {
    String wrapper =
        json.propertyNames().stream().filter("Job"::equalsIgnoreCase).findFirst().orElse(null);
    if (wrapper != null && json.size() > 1) {
      warnings.add(
          "Only the job is read",
          "The fields beside \"Job\" are options of a request, and have no effect here.",
          null);
    }
    return new JsonDecoder(decoding, JsonDecoder.Dialect.NOMAD)
        .job(wrapper == null ? json : json.path(wrapper));
  }

  private static Set<String> expand(BlockBuilder job, boolean withDefaults) {
    BuilderChecks.requireShortName(job);
    Shorthands.expand(job);
    Set<String> withoutCount =
        job.blocks("groups").stream()
            .filter(group -> !group.has("count"))
            .map(group -> group.text("name"))
            .collect(Collectors.toSet());
    BuilderChecks.requireSmall(job);
    if (withDefaults) {
      ParserDefaults.fill(job);
    }
    return withoutCount;
  }

  private JobFile finish(BlockBuilder builder) {
    boolean namesPool = builder.get("nodePool") instanceof String pool && !pool.isEmpty();
    Set<String> withoutCount = expand(builder, true);
    new ServerDefaults(errors, warnings).fill(builder);
    BuilderChecks.choices(builder, errors);
    var ranges = new IdentityHashMap<Record, Map<String, Range>>();
    Job job = ConnectFolding.fold((Job) builder.toRecord(ranges::put));
    var file =
        new JobFile(
            job,
            document == null ? JobFile.Format.JSON : JobFile.Format.HCL2,
            new SourcePositions(ranges),
            warnings.list(),
            withoutCount,
            namesPool,
            document == null ? Map.of() : document.variableFlags(),
            document == null ? "" : document.variables());
    if (!errors.isEmpty()) {
      addInvalidValues(file, ranges.values());
    }
    errors.throwIfAny();
    return file;
  }

  /**
   * Adds what validation says of the values that were read. What it says of whole blocks, such as
   * that an argument is missing, may only follow from an error that is already reported.
   */
  private void addInvalidValues(JobFile file, Collection<Map<String, Range>> ranges) {
    var blocks = new HashSet<@Nullable Range>();
    ranges.forEach(block -> blocks.add(block.get(SourcePositions.WHOLE_BLOCK)));
    JobValidator.validate(file).errors().stream()
        .filter(error -> error.range() != null && !blocks.contains(error.range()))
        .forEach(errors::add);
  }
}
