package dev.steppe.agent;

import static dev.steppe.agent.TestNode.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.core.cluster.Grant;
import dev.steppe.core.cluster.Intent;
import dev.steppe.core.cluster.Report;
import dev.steppe.core.cluster.TaskState;
import dev.steppe.core.cluster.Upkeep;
import dev.steppe.jobspec.connect.ConnectExpansion;
import dev.steppe.jobspec.hcl.HclWriter;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.read.JobReader;
import dev.steppe.wire.protocol.Assignment;
import dev.steppe.wire.protocol.JobRef;
import dev.steppe.wire.protocol.NodeRegistration;
import dev.steppe.wire.protocol.Protocol;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** One allocation on a {@link TestNode}: what its server says about it, and what can be seen. */
final class TestAllocation {
  /** Prints its process ID, and runs until it is stopped. */
  static final String SERVE = "echo $$; exec sleep 600";

  private static final HttpClient HTTP = HttpClient.newHttpClient();

  final UUID id = UUID.randomUUID();

  private final TestNode node;
  private final String jobBody;
  private Job job;
  private Assignment assignment;

  TestAllocation(TestNode node, String jobBody, String group) {
    this.node = node;
    this.jobBody = jobBody;
    this.job = read(group);
    this.assignment =
        new Assignment(
            id,
            new JobRef(UUID.randomUUID(), 0),
            "g",
            0,
            Instant.now(),
            Intent.Role.REGULAR,
            new Grant(Map.of(), 0, List.of()),
            false,
            false,
            List.of(),
            List.of(),
            0,
            null,
            null,
            false);
  }

  /** A task that runs a shell script, with more lines for its block. */
  static String task(String name, String script, String... lines) {
    return """
    task "%s" {
      driver = "raw_exec"
      config {
        command = "/bin/sh"
        args    = ["-c", %s]
      }
      %s
    }
    """
        .formatted(name, HclWriter.string(script), String.join("\n", lines));
  }

  /** As {@link #task}, in a sandbox. */
  static String execTask(String name, String script, String... lines) {
    return task(name, script, lines).replace("\"raw_exec\"", "\"exec\"");
  }

  static String block(String name, String... lines) {
    return name + " {\n" + String.join("\n", lines).replace('\'', '"') + "\n}\n";
  }

  /** A process that has ended counts as dead even if nobody has reaped it. */
  static boolean isAlive(long pid) {
    return ProcessHandle.of(pid).flatMap(process -> process.info().command()).isPresent();
  }

  TestAllocation assign() {
    node.server.assign(assignment, job);
    return this;
  }

  /** Changes the assignment, from the next {@link #assign} on. */
  <V> TestAllocation with(Copy.Accessor<Assignment, V> field, V value) {
    assignment = Copy.with(assignment, field, value);
    return this;
  }

  TestAllocation withPort(int port) {
    var bound = new Grant.BoundPort("http", "127.0.0.1", port, 0);
    return with(Assignment::grant, new Grant(Map.of(), 0, List.of(bound)));
  }

  /** Gives task "t" one of the node's devices. */
  TestAllocation withDevice(String id, String vendor, String type) {
    var share =
        new Grant.TaskShare(
            100, List.of(), 300, 0, List.of(new Grant.DeviceShare(id, vendor, type, "any")));
    return with(Assignment::grant, new Grant(Map.of("t", share), 0, List.of()));
  }

  TestAllocation withPayload(String base64) {
    job = Copy.with(job, Job::payload, base64);
    return this;
  }

  JobRef jobRef() {
    return assignment.job();
  }

  /** Moves it to a new version in place, and waits until the node says that it has. */
  void update(String group) {
    job = read(group);
    long version = assignment.job().version() + 1;
    with(Assignment::job, new JobRef(assignment.job().incarnation(), version)).assign();
    eventually().until(() -> report().appliedVersion() == version);
  }

  /** Waits until the node asks for a turn to restart, and gives it one. */
  TestAllocation grantRestart() {
    eventually().until(() -> !report().restarts().sources().isEmpty());
    return with(
            Assignment::restart,
            new Upkeep.RestartOrder(report().restarts().begun() + 1, List.of(), false))
        .assign();
  }

  TestAllocation stop() {
    return with(Assignment::stop, true).assign();
  }

  Report report() {
    return node.server.report(id);
  }

  TaskState state(String task) {
    return report().tasks().get(task);
  }

  TestAllocation await(Report.Status status) {
    eventually()
        .untilAsserted(() -> assertThat(report().status()).as("%s", report()).isEqualTo(status));
    return this;
  }

  void await(String task, TaskState.Phase phase) {
    eventually().until(() -> state(task) != null && state(task).phase() == phase);
  }

  List<String> eventTypes(String task) {
    return state(task).events().stream().map(TaskState.Event::type).toList();
  }

  /** The last of that type. */
  TaskState.Event event(String task, String type) {
    return state(task).events().reversed().stream()
        .filter(e -> e.type().equals(type))
        .findFirst()
        .orElseThrow();
  }

  Path file(String path) {
    return node.dataFolder.resolve("alloc").resolve(id.toString()).resolve(path);
  }

  /** Empty while the file does not exist. */
  List<String> lines(String path) {
    try {
      return Files.exists(file(path)) ? Files.readAllLines(file(path)) : List.of();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  List<String> output(String task) {
    return lines("alloc/logs/" + task + ".stdout.0");
  }

  List<String> awaitOutput(String task, int lines) {
    return eventually().until(() -> output(task), found -> found.size() >= lines);
  }

  /** What the task printed first. */
  long awaitPid(String task) {
    return Long.parseLong(awaitOutput(task, 1).getFirst());
  }

  HttpResponse<String> get(String operation, String query)
      throws IOException, InterruptedException {
    return HTTP.send(fileRequest(operation, query), HttpResponse.BodyHandlers.ofString());
  }

  InputStream follow(String operation, String query) throws IOException, InterruptedException {
    return HTTP.send(fileRequest(operation, query), HttpResponse.BodyHandlers.ofInputStream())
        .body();
  }

  HttpResponse<String> put(String operation, String json) throws IOException, InterruptedException {
    var body = HttpRequest.BodyPublishers.ofString(json.replace('\'', '"'));
    return HTTP.send(
        request("/v1/client/allocation/" + id + "/" + operation).PUT(body).build(),
        HttpResponse.BodyHandlers.ofString());
  }

  /** Runs a shell script inside a task. The lines are the frames of its output. */
  Stream<String> exec(String query, String script) throws IOException, InterruptedException {
    var body =
        HttpRequest.BodyPublishers.ofByteArray(
            Protocol.encode(Map.of("Command", List.of("sh", "-c", script))));
    return HTTP.send(
            request("/v1/client/allocation/" + id + "/exec?" + query).PUT(body).build(),
            HttpResponse.BodyHandlers.ofLines())
        .body();
  }

  String stats() throws IOException, InterruptedException {
    HttpRequest request = request("/v1/client/allocation/" + id + "/stats").build();
    return HTTP.send(request, HttpResponse.BodyHandlers.ofString()).body();
  }

  private HttpRequest fileRequest(String operation, String query) {
    return request("/v1/client/fs/" + operation + "/" + id + "?" + query).build();
  }

  private HttpRequest.Builder request(String target) {
    NodeRegistration registration = node.server.registration();
    return HttpRequest.newBuilder(URI.create(registration.listenerUrl() + target))
        .header("Authorization", "Bearer " + registration.listenerToken());
  }

  private Job read(String group) {
    return ConnectExpansion.expand(
        JobReader.read("job \"j\" {\n%s\ngroup \"g\" {\n%s\n}\n}\n".formatted(jobBody, group)));
  }
}
