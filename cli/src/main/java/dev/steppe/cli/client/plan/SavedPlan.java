package dev.steppe.cli.client.plan;

import dev.steppe.client.ClientException;
import dev.steppe.jobspec.hcl.source.Source;
import dev.steppe.wire.job.RegisterRequest;
import dev.steppe.wire.json.WireJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** A reviewed plan in a file: the request that applies it, digest included. It holds secrets. */
final class SavedPlan {
  private static final String FORMAT_KEY = "SteppePlanFormat";
  private static final String REQUEST_KEY = "Request";
  private static final int FORMAT = 1;

  private SavedPlan() {}

  static void write(Path file, RegisterRequest request) {
    var saved =
        WireJson.client().createObjectNode().put(FORMAT_KEY, FORMAT).putPOJO(REQUEST_KEY, request);
    String text =
        WireJson.client().writerWithDefaultPrettyPrinter().writeValueAsString(saved) + "\n";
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
        Files.writeString(draft, text);
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
    } catch (IOException e) {
      throw new ClientException("Cannot save the plan as %s: %s".formatted(file, e), e);
    }
  }

  static RegisterRequest read(Source source) {
    try {
      return request(source, WireJson.client().readTree(source.text()));
    } catch (JacksonException e) {
      throw notAPlan(source);
    }
  }

  private static RegisterRequest request(Source source, JsonNode saved) {
    int format = saved.path(FORMAT_KEY).asInt(0);
    if (format > FORMAT) {
      throw new ClientException(
          "%s was saved in format %d, and this steppe reads format %d. Upgrade steppe."
              .formatted(source.name(), format, FORMAT));
    }
    JsonNode request = saved.path(REQUEST_KEY);
    // Without its digest the request would be an ordinary run, applied unreviewed.
    if (format != FORMAT
        || request.path("PlanDigest").asString("").isBlank()
        || !request.path("Job").path("ID").isString()) {
      throw notAPlan(source);
    }
    return WireJson.client().treeToValue(request, RegisterRequest.class);
  }

  private static ClientException notAPlan(Source source) {
    return new ClientException(
        "%s is not a whole saved plan. Make one with `steppe job plan -out FILE JOBFILE`."
            .formatted(source.name()));
  }
}
