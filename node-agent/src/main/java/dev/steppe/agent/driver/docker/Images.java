package dev.steppe.agent.driver.docker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steppe.agent.concurrent.Timeouts;
import dev.steppe.agent.driver.Launch;
import dev.steppe.agent.driver.StartException;
import dev.steppe.jobspec.driver.DockerConfig;
import dev.steppe.jobspec.driver.DockerForms;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.text.Durations;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Gets images into the engine. */
record Images(Engine engine, PulledImages pulled, RegistryLogins logins) {
  private static final Duration USUAL_PULL_LIMIT = Duration.ofMinutes(5);

  /** The image as the engine is asked for it: with a tag or digest, and without a scheme. */
  static String reference(String image) throws StartException {
    if (!DockerForms.isImage(image)) {
      throw StartException.permanent("\"%s\" is not the name of an image".formatted(image));
    }
    String name = image.replaceFirst("^https://", "");
    return name.substring(name.lastIndexOf('/') + 1).contains(":") ? name : name + ":latest";
  }

  static String pullPath(String image) {
    return "/images/create?fromImage=" + Engine.escaped(image);
  }

  boolean has(String reference) throws IOException, InterruptedException {
    return engine.find("/images/" + reference + "/json").isPresent();
  }

  /** As in Nomad, {@code latest} is pulled for every start. */
  void provide(DockerConfig config, Task filled, Launch launch)
      throws StartException, IOException, InterruptedException {
    String image = reference(config.image());
    pulled.markWanted(image);
    if (!config.forcePull() && !image.endsWith(":latest") && has(image)) {
      return;
    }
    if (!config.load().isEmpty()) {
      launch.events().emit("Driver", "Loading image");
      load(launch, config.load());
      return;
    }
    Duration limit = Durations.parse(config.imagePullTimeout()).orElse(USUAL_PULL_LIMIT);
    Map<String, String> credentials = credentials(image, config);
    launch.events().emit("Driver", "Downloading image");
    pull(image, engine.kind().pullPath(image, filled), credentials, limit);
  }

  void provide(String image) throws StartException, IOException, InterruptedException {
    pulled.markWanted(reference(image));
    if (!has(reference(image))) {
      pull(reference(image), pullPath(reference(image)), logins.forImage(image), USUAL_PULL_LIMIT);
    }
  }

  /** Sends an archive, and fails if the progress that comes back holds an error. */
  void upload(String path, InputStream archive) throws IOException, InterruptedException {
    boolean _ =
        engine.post(path, Map.of("Content-Type", "application/x-tar"), archive, Images::succeeds);
  }

  private void load(Launch launch, String file) throws IOException, InterruptedException {
    Path path = launch.folders().local().resolve(file);
    try (InputStream archive = Channels.newInputStream(launch.folders().confined().open(path))) {
      upload("/images/load", archive);
    }
  }

  private void pull(String image, String path, Map<String, String> credentials, Duration limit)
      throws StartException, IOException, InterruptedException {
    boolean ours = pulled.mayClaim(image);
    download(image, path, credentials, limit);
    if (ours) {
      pulled.claim(image);
    }
  }

  private void download(String image, String path, Map<String, String> credentials, Duration limit)
      throws StartException, InterruptedException {
    String auth =
        Base64.getUrlEncoder().encodeToString(JsonMapper.shared().writeValueAsBytes(credentials));
    try {
      boolean _ =
          Timeouts.within(
              limit,
              () ->
                  engine.post(
                      path,
                      Map.of("X-Registry-Auth", auth),
                      InputStream.nullInputStream(),
                      Images::succeeds));
    } catch (TimeoutException e) {
      throw StartException.recoverable(
          "Failed to pull %s: it took longer than image_pull_timeout (%s)"
              .formatted(image, Durations.format(limit)));
    } catch (IOException e) {
      String reason = "Failed to pull %s: %s".formatted(image, e.getMessage());
      throw e instanceof EngineException refusal && refusal.is(EngineException.NOT_FOUND)
          ? StartException.permanent(reason)
          : StartException.recoverable(reason);
    }
  }

  private static boolean succeeds(InputStream progress) throws IOException {
    var lines = new BufferedReader(new InputStreamReader(progress, UTF_8));
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      JsonNode report = JsonMapper.shared().readTree(line);
      JsonNode error = report.at(report.has("errorDetail") ? "/errorDetail/message" : "/error");
      if (!error.isMissingNode()) {
        throw new EngineException(0, error.asString());
      }
    }
    return true;
  }

  private Map<String, String> credentials(String image, DockerConfig config)
      throws StartException, InterruptedException {
    DockerConfig.Auth own = config.auth();
    if (own != null && !own.username().isEmpty()) {
      return Map.of(
          "username", own.username(),
          "password", own.password(),
          "email", own.email(),
          "serveraddress", own.serverAddress());
    }
    try {
      return logins.forImage(image);
    } catch (StartException e) {
      if (config.authSoftFail()) {
        return Map.of();
      }
      throw e;
    }
  }
}
