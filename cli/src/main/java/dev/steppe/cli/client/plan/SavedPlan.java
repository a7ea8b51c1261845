package dev.steppe.cli.client.plan;

import dev.steppe.cli.client.jobfile.InputFiles;
import dev.steppe.client.ClientException;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.jobspec.hcl.source.Source;
import dev.steppe.jobspec.job.Job;
import dev.steppe.wire.evaluation.PlacementMetrics;
import dev.steppe.wire.job.RegisterRequest;
import dev.steppe.wire.json.JobDocument;
import dev.steppe.wire.json.Wire;
import dev.steppe.wire.json.WireJson;
import dev.steppe.wire.plan.PlanRequest;
import dev.steppe.wire.plan.PlanResponse;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One job's reviewed plan. Format 1 is one of these, and format 2 a list of them.
 *
 * @param request what applies it, digest included. It holds secrets
 * @param file the job's. Null, like the rest, in a file that holds only the request
 * @param plan the servers' answer, in which secrets are masked
 * @param crowdedOut by group, what would find no room once the jobs before it have run
 */
@Wire
record SavedPlan(
    RegisterRequest request,
    @Nullable String file,
    @Nullable String cluster,
    @Nullable PlanResponse plan,
    @Nullable Map<String, PlacementMetrics> crowdedOut) {

  static final String PATHS =
      "A file from `steppe job plan -out PLAN FILE`, or a folder of .plan files.";

  private static final Pattern NAMES = Pattern.compile("(?i).*\\.plan");
  private static final String FORMAT_KEY = "SteppePlanFormat";
  private static final String LIST_KEY = "Plans";
  private static final int ONE_JOB = 1;
  private static final int MANY_JOBS = 2;

  /** The plans in some files, in order. {@code several} unless they are one file of one job. */
  record Batch(List<SavedPlan> plans, boolean several) {}

  JobDocument job() {
    return Objects.requireNonNull(request.job());
  }

  String id() {
    return job().json().path("ID").asString();
  }

  String namespace() {
    return job().json().path("Namespace").asString(Job.DEFAULT_NAMESPACE);
  }

  JobKey key() {
    return new JobKey(namespace(), id());
  }

  boolean isCrowdedOut() {
    return crowdedOut != null && !crowdedOut.isEmpty();
  }

  /** Plans the request, and with a digest holds it to that. */
  static PlanRequest planOf(RegisterRequest request) {
    return new PlanRequest(
        request.job(),
        true,
        request.preserveCounts(),
        request.preserveResources(),
        request.enforceIndex(),
        request.jobModifyIndex(),
        request.planDigest());
  }

  void write(Path to) {
    ObjectNode own = WireJson.client().valueToTree(this);
    write(to, WireJson.client().createObjectNode().put(FORMAT_KEY, ONE_JOB).setAll(own));
  }

  static void writeAll(Path to, List<SavedPlan> plans) {
    write(
        to,
        WireJson.client().createObjectNode().put(FORMAT_KEY, MANY_JOBS).putPOJO(LIST_KEY, plans));
  }

  private static void write(Path file, ObjectNode saved) {
    byte[] text =
        (WireJson.client().writerWithDefaultPrettyPrinter().writeValueAsString(saved) + "\n")
            .getBytes(StandardCharsets.UTF_8);
    if (text.length > InputFiles.MAX_BYTES) {
      throw new ClientException(
          "Cannot save the plan: it is larger than the limit of %d MiB. Plan fewer jobs at once."
              .formatted(InputFiles.MAX_BYTES >> 20));
    }
    Path folder = file.toAbsolutePath().getParent();
    if (folder == null
        || !Files.isDirectory(folder)
        || (Files.exists(file) && !Files.isRegularFile(file))) {
      throw new ClientException(
          "Cannot save the plan as %s: it must be a file in a folder that exists.".formatted(file));
    }
    try {
      // A temporary file is its owner's alone from the start, whatever file it will replace.
      Path draft = Files.createTempFile(folder, ".steppe-plan", "");
      try {
        Files.write(draft, text);
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
    } catch (IOException e) {
      throw new ClientException("Cannot save the plan as %s: %s".formatted(file, e), e);
    }
  }

  static Batch readAll(List<String> paths) {
    List<Batch> files =
        JobFolder.files(paths, NAMES).stream().map(InputFiles::text).map(SavedPlan::read).toList();
    if (files.isEmpty()) {
      throw new ClientException(
          "There is no .plan file in %s.".formatted(String.join(" or ", paths)));
    }
    return JobFolder.isOneFile(paths)
        ? files.getFirst()
        : new Batch(files.stream().flatMap(file -> file.plans().stream()).toList(), true);
  }

  static Batch read(Source source) {
    try {
      JsonNode saved = WireJson.client().readTree(source.text());
      int format = saved.path(FORMAT_KEY).asInt(0);
      if (format > MANY_JOBS) {
        throw new ClientException(
            "%s was saved in format %d, and this steppe reads up to format %d. Upgrade steppe."
                .formatted(source.name(), format, MANY_JOBS));
      }
      List<JsonNode> plans =
          format == MANY_JOBS ? saved.path(LIST_KEY).valueStream().toList() : List.of(saved);
      if (format < ONE_JOB || plans.isEmpty() || !plans.stream().allMatch(SavedPlan::isWhole)) {
        throw notAPlan(source);
      }
      return new Batch(
          plans.stream().map(one -> WireJson.client().treeToValue(one, SavedPlan.class)).toList(),
          format == MANY_JOBS);
    } catch (JacksonException e) {
      throw notAPlan(source);
    }
  }

  /** Without its digest the request would be an ordinary run, applied unreviewed. */
  private static boolean isWhole(JsonNode saved) {
    JsonNode digest = saved.at("/Request/PlanDigest");
    return !digest.asString("").isBlank()
        && saved.at("/Request/Job/ID").isString()
        && (!saved.hasNonNull("Plan") || digest.equals(saved.at("/Plan/PlanDigest")));
  }

  private static ClientException notAPlan(Source source) {
    return new ClientException(
        "%s is not a whole saved plan. Make one with `steppe job plan -out FILE JOBFILE`."
            .formatted(source.name()));
  }
}
