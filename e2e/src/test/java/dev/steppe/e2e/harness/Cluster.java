package dev.steppe.e2e.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.client.Servers;
import dev.steppe.client.SteppeClient;
import dev.steppe.dev.postgres.Database;
import dev.steppe.testing.TestServices;
import dev.steppe.wire.allocation.AllocationView;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A running Steppe, as its users meet it. */
public abstract class Cluster implements AutoCloseable {
  protected final int port = TestServices.freePort();
  protected final Path folder = TestServices.newFolder();
  private String token = "";

  public URI address() {
    return URI.create("http://127.0.0.1:" + port);
  }

  /** The Consul agent that the nodes use. */
  public abstract URI consul();

  public abstract Database database();

  /** Makes every later command and read present this token. */
  public void signIn(String secret) {
    token = secret;
  }

  /** Runs a {@code steppe} client command to its end. */
  public Program.Result steppe(String... arguments) {
    return Program.steppe(clientEnvironment(), List.of(arguments)).result();
  }

  /** Runs a command of the stock {@code nomad} CLI to its end. */
  public Program.Result nomad(String... arguments) {
    return Program.nomad(clientEnvironment(), List.of(arguments)).result();
  }

  public SteppeClient api() {
    return new SteppeClient(Servers.at(address().toString()), "", "", token);
  }

  /** Reads the wire itself, for tests of what a typed answer would hide. */
  public JsonNode get(String path) {
    return Http.json(Http.get(address().resolve(path), token));
  }

  /** Writes to the API, and asserts that the answer is 200. */
  public JsonNode put(String path, Object body) {
    var answer =
        Http.send(
            HttpRequest.newBuilder(address().resolve(path))
                .header("X-Nomad-Token", token)
                .PUT(
                    HttpRequest.BodyPublishers.ofString(
                        JsonMapper.shared().writeValueAsString(body))));
    assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
    return Http.json(answer);
  }

  /** A job's allocations that have this client status, such as "running". */
  public List<AllocationView> allocations(String job, String status) {
    return api().jobs().allocations(job).get().stream()
        .filter(allocation -> allocation.clientStatus().equals(status))
        .toList();
  }

  /** Saves a job file, and returns its path. */
  public String jobFile(String text) {
    try {
      return Files.writeString(Files.createTempFile(folder, "job", ".nomad.hcl"), text).toString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The processes that work in this cluster's folder: its servers, and its tasks. */
  public List<ProcessHandle> processes() {
    return ProcessHandle.allProcesses()
        .filter(process -> process.info().commandLine().orElse("").contains(folder + "/"))
        .flatMap(process -> Stream.concat(Stream.of(process), process.descendants()))
        .distinct()
        .toList();
  }

  /** Ends whatever is left, since tasks are made to outlive Steppe. */
  @Override
  public void close() {
    processes().forEach(ProcessHandle::destroyForcibly);
  }

  private Map<String, String> clientEnvironment() {
    return Map.of("NOMAD_ADDR", address().toString(), "NOMAD_TOKEN", token);
  }
}
