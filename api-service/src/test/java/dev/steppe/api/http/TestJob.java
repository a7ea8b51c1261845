package dev.steppe.api.http;

import static dev.steppe.api.testing.TestServer.eventually;

import dev.steppe.api.testing.TestNode;
import dev.steppe.api.testing.TestServer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import tools.jackson.databind.JsonNode;

/** One job in a datacenter of its own, driven through the API. */
final class TestJob {
  static final String QUICK_UPDATES = "update { min_healthy_time = \"1ms\" }";

  final String datacenter = "dc-" + UUID.randomUUID().toString().substring(0, 8);
  final String id;
  final String path;
  final TestNode node = TestNode.join(TestServer.shared(), datacenter, 1000);

  TestJob() {
    this("web");
  }

  TestJob(String name) {
    id = name + "-" + datacenter;
    path = "/v1/job/" + Api.escape(id);
  }

  /** Two instances that take 100 of the node's 1000 MB each. */
  String file() {
    return file(QUICK_UPDATES, "count = 2");
  }

  String file(String jobLines, String groupLines) {
    return """
    job "%s" {
      datacenters = ["%s"]
      %s
      group "app" {
        %s
        task "main" {
          driver = "raw_exec"
          config { command = "/bin/true" }
          env { RELEASE = "r1" }
          resources { memory = 100 }
        }
      }
    }
    """
        .formatted(id, datacenter, jobLines, groupLines);
  }

  String release(String name) {
    return file().replace("\"r1\"", '"' + name + '"');
  }

  /** A request to plan or run the file, with further fields as pairs of name and value. */
  static Map<String, Object> request(String file, Object... fields) {
    Map<String, Object> body = new HashMap<>();
    body.put("Job", Api.parse(file));
    body.put("Submission", Map.of("Source", file, "Format", "hcl2"));
    body.put("Diff", true);
    for (int i = 0; i < fields.length; i += 2) {
      body.put((String) fields[i], fields[i + 1]);
    }
    return body;
  }

  Api.Reply plan(String file, Object... fields) {
    return Api.put(path + "/plan", request(file, fields));
  }

  Api.Reply run(String file, Object... fields) {
    return Api.put("/v1/jobs", request(file, fields));
  }

  Api.Reply scale(int count) {
    return Api.put(path + "/scale", Map.of("Count", count, "Target", Map.of("Group", "app")));
  }

  JsonNode read(String subPath) {
    return Api.get(path + subPath).json();
  }

  long version() {
    return read("").path("Version").asLong();
  }

  JsonNode deploy(String file) {
    JsonNode answer = run(file).json();
    settle();
    return answer;
  }

  /** Lets the node work until no deployment is under way. */
  void settle() {
    until(() -> !read("/deployment").path("Status").asString().equals("running"));
    node.obey();
  }

  void until(Callable<Boolean> condition) {
    eventually()
        .until(() -> {
          node.obey();
          return condition.call();
        });
  }

  /** The IDs of the allocations that should run. */
  List<String> wanted() {
    return read("/allocations")
        .valueStream()
        .filter(it -> it.path("DesiredStatus").asString().equals("run"))
        .map(it -> it.path("ID").asString())
        .toList();
  }
}
