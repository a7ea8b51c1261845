package dev.steppe.sync;

import static dev.steppe.sync.Rig.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Grant;
import dev.steppe.core.cluster.Intent;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.NodeProfile;
import dev.steppe.core.cluster.Report;
import dev.steppe.core.cluster.Report.ProbeResult;
import dev.steppe.core.cluster.Report.Verdict;
import dev.steppe.core.cluster.ServiceHealth;
import dev.steppe.core.cluster.TaskState;
import dev.steppe.core.consul.AllocationServices;
import dev.steppe.core.consul.ConsulAgent;
import dev.steppe.core.consul.Observation;
import dev.steppe.core.consul.StoredForm;
import dev.steppe.core.service.CheckInstance;
import dev.steppe.core.service.CheckTarget;
import dev.steppe.core.service.ServiceInstance;
import dev.steppe.jobspec.connect.ConnectExpansion;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.read.JobReader;
import dev.steppe.testing.ConsulRecorder;
import dev.steppe.testing.HealthWatcher;
import dev.steppe.testing.TestServices;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;

/** One allocation, for which the test plays the server and the node. Its task is a web server. */
final class Workload implements AutoCloseable {
  /** Each request that any workload's task got, as method, path, X-Probe header and body. */
  static final List<String> REQUESTS = new CopyOnWriteArrayList<>();

  /** Fails on {@code /broken}, warns on {@code /busy} and passes on any other path. */
  private static final HttpServer TASK =
      TestServices.serve(exchange -> {
        String path = exchange.getRequestURI().getPath();
        REQUESTS.add(
            String.join(
                " ",
                exchange.getRequestMethod(),
                path,
                String.valueOf(exchange.getRequestHeaders().getFirst("X-Probe")),
                new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
        exchange.sendResponseHeaders(
            path.equals("/broken") ? 500 : path.equals("/busy") ? 429 : 200, -1);
        exchange.close();
      });

  static final int PORT = TASK.getAddress().getPort();
  static final String READY = check("ready", "/", "1s");

  final UUID id = UUID.randomUUID();
  final String name;

  private final Rig rig;
  private final Node node;
  private final Instant createdAt = Instant.now();
  private final Map<String, ProbeResult> probes = new HashMap<>();
  private Job job;
  private long version = -1;
  private Intent.Role role = Intent.Role.REGULAR;
  private Intent.Desired desired = Intent.Desired.RUN;
  private TaskState.Phase phase = TaskState.Phase.RUNNING;

  Workload(Rig rig, String name, String consulUrl) {
    this.rig = rig;
    this.name = name;
    var profile =
        new NodeProfile(
            "node",
            "dc1",
            "default",
            "",
            "127.0.0.1",
            consulUrl,
            rig.node == null ? Map.of() : Map.of(ConsulAgent.SYNCED_BY_NODE, "true"),
            Map.of(),
            Map.of(),
            new NodeProfile.Capacity(1000, 1, 1000, 1000, 20000, 32000));
    node =
        new Node(
            rig.node == null ? UUID.randomUUID() : rig.node.id,
            profile,
            Node.Status.READY,
            createdAt,
            true,
            null);
  }

  static String check(String name, String path, String interval, String... more) {
    return "check {; name = '%s'; type = 'http'; path = '%s'; interval = '%s'; timeout = '10s'; %s;};"
        .formatted(name, path, interval, String.join(";", more));
  }

  static String service(String name, String body) {
    return "service {; name = '%s'; port = 'http'; %s;};".formatted(name, body);
  }

  static String task(String name, String body) {
    return "task '%s' {; driver = 'raw_exec'; config { command = 'serve' }; %s;};"
        .formatted(name, body);
  }

  /** A new version in which the group has one service with this body. */
  Workload offer(String body) {
    return submit(service(name, body) + task("app", ""));
  }

  /** A new version with this group. A semicolon stands for a new line, and ' for ". */
  Workload submit(String group) {
    String network = group.contains("network {") ? "" : "network {; port 'http' {}; };";
    String text = "job '%s' {; group 'g' {; %s %s; }; }".formatted(name, network, group);
    job = ConnectExpansion.expand(JobReader.read(text.replace(';', '\n').replace('\'', '"')));
    version++;
    return publish();
  }

  /** As the node would: gives each check's current definition the verdict that its path earns. */
  Workload probe() {
    return probe(Instant.now());
  }

  Workload probe(Instant since) {
    for (ServiceInstance service : services().due()) {
      for (CheckInstance check : service.checks()) {
        String url = check.target() instanceof CheckTarget.Http http ? http.url() : "";
        Verdict working = url.endsWith("/busy") ? Verdict.WARNING : Verdict.PASSING;
        probes.put(
            check.id(),
            new ProbeResult(
                check.definitionHash(),
                url.endsWith("/broken") ? Verdict.CRITICAL : working,
                "",
                since));
      }
    }
    return publish();
  }

  Workload asCanary() {
    role = Intent.Role.CANARY;
    return this;
  }

  Workload promote() {
    role = Intent.Role.REGULAR;
    return publish();
  }

  Workload enter(TaskState.Phase next) {
    phase = next;
    probes.clear();
    return publish();
  }

  void stop() {
    desired = Intent.Desired.STOP;
    publish();
  }

  private AllocationServices services() {
    var group = job.groups().getFirst();
    List<Grant.BoundPort> ports =
        group.ports().stream()
            .map(port ->
                new Grant.BoundPort(
                    port.label(),
                    "127.0.0.1",
                    port.isStatic() ? port.staticPort() : PORT,
                    Math.max(0, port.to())))
            .toList();
    Map<String, TaskState> tasks = new HashMap<>();
    group
        .tasks()
        .forEach(task ->
            tasks.put(
                task.name(), new TaskState(phase, false, 0, createdAt, null, null, List.of())));
    Intent intent = Intent.run(version, role, new Grant(Map.of(), 0, ports)).withDesired(desired);
    var report = new Report(1, Report.Status.RUNNING, version, tasks, probes);
    var allocation =
        new Allocation(
            id,
            new JobKey("default", name),
            "g",
            0,
            node.id(),
            createdAt,
            null,
            intent,
            report,
            ServiceHealth.NONE);
    return new AllocationServices(rig.cluster, job, allocation, node);
  }

  private Workload publish() {
    ConsulAgent agent = ConsulAgent.of(node).orElseThrow();
    rig.jdbc
        .sql(
            """
            WITH agent AS (INSERT INTO consul_agent VALUES (:agent, :url, :host, now(), :node) ON CONFLICT DO NOTHING)
            INSERT INTO consul_desired (allocation_id, namespace, job_id, agent, services)
            VALUES (:id, 'default', :job, :agent, :services::json)
            ON CONFLICT (allocation_id) DO UPDATE SET revision = excluded.revision, services = excluded.services\
            """)
        .param("agent", agent.id())
        .param("url", agent.url())
        .param("host", agent.host())
        .param("node", agent.node())
        .param("id", id)
        .param("job", name)
        .param("services", StoredForm.DESIRED.write(services().desired()))
        .update();
    rig.wake();
    return this;
  }

  Observation seen() {
    return rig.jdbc
        .sql("SELECT observation FROM consul_observed WHERE allocation_id = ?")
        .param(id)
        .query(String.class)
        .optional()
        .map(StoredForm.OBSERVED::read)
        .orElse(Observation.NONE);
  }

  /** What the scheduler would be told now. */
  ServiceHealth health() {
    return services().health(seen());
  }

  Workload awaitApplied() {
    eventually()
        .untilAsserted(() ->
            assertThat(seen().applied()).as("%s", seen()).isEqualTo(services().desired().digest()));
    return this;
  }

  /** Waits until this version is healthy, and the catalog shows it. */
  Workload awaitHealthy() {
    eventually()
        .untilAsserted(() -> {
          ServiceHealth health = health();
          assertThat(health.version()).as("%s", seen()).isEqualTo(version);
          assertThat(health.passingSince()).as("%s", seen()).isNotNull();
          assertThat(seen().entries()).allMatch(entry -> entry.base().inCatalog());
        });
    return this;
  }

  /** Waits until the worker and Consul's consumers both see the only service pass. */
  Workload awaitPassing() {
    awaitHealthy();
    eventually().until(() -> instance().passing());
    return this;
  }

  void awaitTags(String... tags) {
    eventually()
        .untilAsserted(() -> {
          assertThat(seen().entries())
              .singleElement()
              .satisfies(entry -> {
                assertThat(entry.base().agreed()).containsExactlyInAnyOrder(tags);
                assertThat(entry.base().inCatalog()).isTrue();
              });
          assertThat(rig.consul.instances(name))
              .singleElement()
              .satisfies(one -> assertThat(one.tags()).containsExactlyInAnyOrder(tags));
        });
  }

  List<ServiceInstance> declared() {
    return services().declared();
  }

  String serviceId() {
    return declared().getFirst().id();
  }

  String checkId() {
    return declared().getFirst().checks().getFirst().id();
  }

  HealthWatcher.Instance instance() {
    return rig.consul.instances(name).getFirst();
  }

  HealthWatcher watch() {
    return rig.consul.watch(name);
  }

  /** The requests that reached Consul. */
  List<ConsulRecorder.Request> writes() {
    return rig.recorder.writesAbout(id.toString());
  }

  /** The recorded writes, as action, cause and detail. */
  List<String> log() {
    return rig.jdbc
        .sql(
            "SELECT concat_ws(' | ', action, cause, detail, error) FROM consul_write WHERE allocation_id = ? ORDER BY id")
        .param(id)
        .query(String.class)
        .list();
  }

  @Override
  public void close() {
    stop();
  }
}
