package dev.steppe.agent.driver.docker;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.dockerjava.api.model.AuthConfig;
import com.github.dockerjava.core.DockerClientConfig;
import com.github.dockerjava.core.DockerConfigFile;
import dev.steppe.agent.concurrent.Timeouts;
import dev.steppe.agent.driver.StartException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * The node's own credentials for registries, as {@code docker login} keeps them: in a file, or
 * behind the credential helper that the file names. They are read for each pull, so that they can
 * be rotated. No error quotes the file or a helper's answer, since either may hold a password.
 *
 * @param folder holds {@code config.json}; null if the node has no credentials
 */
record RegistryLogins(@Nullable Path folder) {
  private static final String HUB = "docker.io";
  private static final String HUB_LOGIN = "https://index.docker.io/v1/";
  private static final Duration HELPER_LIMIT = Duration.ofSeconds(30);
  private static final int MAX_ANSWER_BYTES = 1024 * 1024;

  static boolean isOnHub(String image) {
    return registryOf(image).equals(HUB);
  }

  /** As the engine takes them; empty if the node has none for the image's registry. */
  Map<String, String> forImage(String image) throws StartException, InterruptedException {
    if (folder == null) {
      return Map.of();
    }
    String registry = registryOf(image);
    Path file = folder.resolve("config.json");
    try {
      JsonNode config = JsonMapper.shared().readTree(Files.readAllBytes(file));
      String helper =
          forRegistry(config.path("credHelpers").properties(), registry)
              .orElse(config.path("credsStore"))
              .asString("");
      Map<String, String> found =
          helper.isEmpty() ? Map.of() : ask("docker-credential-" + helper, registry);
      return found.isEmpty() ? stored(folder, registry) : found;
    } catch (IOException | RuntimeException e) {
      throw StartException.recoverable("Cannot read the node's registry credentials in " + file);
    }
  }

  private static Map<String, String> stored(Path folder, String registry) throws IOException {
    Map<String, AuthConfig> logins =
        DockerConfigFile.loadConfig(DockerClientConfig.getDefaultObjectMapper(), folder.toString())
            .getAuths();
    return forRegistry(logins.entrySet(), registry)
        .map(login ->
            Map.of(
                "username", Objects.requireNonNullElse(login.getUsername(), ""),
                "password", Objects.requireNonNullElse(login.getPassword(), ""),
                "identitytoken", Objects.requireNonNullElse(login.getIdentitytoken(), "")))
        .orElse(Map.of());
  }

  private static Map<String, String> ask(String helper, String registry)
      throws StartException, InterruptedException {
    String failure = "The credential helper %s gave no login for %s: ".formatted(helper, registry);
    Process process;
    try {
      process =
          new ProcessBuilder(helper, "get").redirectError(ProcessBuilder.Redirect.DISCARD).start();
    } catch (IOException e) {
      throw StartException.recoverable(failure + "it is not on the agent's PATH");
    }
    try {
      String answer = Timeouts.within(HELPER_LIMIT, () -> exchange(process, registry));
      if (process.exitValue() == 0) {
        return loginIn(JsonMapper.shared().readTree(answer));
      }
      // The protocol's way to say that it has none, which leaves a public image to be pulled.
      if (answer.contains("credentials not found")) {
        return Map.of();
      }
      throw StartException.recoverable(failure + "it exited with " + process.exitValue());
    } catch (TimeoutException e) {
      throw StartException.recoverable(
          failure + "it took over %d s".formatted(HELPER_LIMIT.toSeconds()));
    } catch (IOException | JacksonException e) {
      throw StartException.recoverable(failure + "its answer cannot be read");
    } finally {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
  }

  private static String exchange(Process helper, String registry)
      throws IOException, InterruptedException {
    try (OutputStream question = helper.getOutputStream()) {
      question.write((registry.equals(HUB) ? HUB_LOGIN : registry).getBytes(UTF_8));
    } catch (IOException ended) {
      // Its answer and exit code say how.
    }
    byte[] answer = helper.getInputStream().readNBytes(MAX_ANSWER_BYTES);
    helper.waitFor();
    return new String(answer, UTF_8);
  }

  private static Map<String, String> loginIn(JsonNode answer) {
    String user = answer.path("Username").asString("");
    String secret = answer.path("Secret").asString("");
    if (secret.isEmpty()) {
      return Map.of();
    }
    return user.equals("<token>")
        ? Map.of("identitytoken", secret)
        : Map.of("username", user, "password", secret);
  }

  private static <T> Optional<T> forRegistry(Set<Map.Entry<String, T>> entries, String registry) {
    return entries.stream()
        .filter(entry -> host(entry.getKey()).equals(registry))
        .map(Map.Entry::getValue)
        .findFirst();
  }

  private static String registryOf(String image) {
    return image.matches("([^/]*[.:][^/]*|localhost)/.*") ? host(image) : HUB;
  }

  private static String host(String address) {
    String host = address.replaceFirst("^https?://", "").replaceFirst("/.*", "");
    return host.endsWith("." + HUB) ? HUB : host;
  }
}
