package dev.steppe.api.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.retention.GarbageCollector;
import dev.steppe.api.testing.TestNode;
import dev.steppe.api.testing.TestServer;
import dev.steppe.api.variable.Variables;
import dev.steppe.core.cluster.NodeProfile;
import dev.steppe.core.cluster.Report;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.read.JobReader;
import dev.steppe.jobspec.render.JobJson;
import dev.steppe.testing.TestServices;
import dev.steppe.wire.protocol.Assignment;
import dev.steppe.wire.protocol.JobRef;
import dev.steppe.wire.protocol.NodeRegistration;
import dev.steppe.wire.protocol.NodeSession;
import dev.steppe.wire.protocol.Protocol;
import dev.steppe.wire.protocol.ReportBatch;
import dev.steppe.wire.protocol.TemplateLookup;
import dev.steppe.wire.protocol.Work;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AgentRoutesTest {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static final String SECRET = "s".repeat(32);
  private static final Work.Request FIRST = new Work.Request(0, Set.of(), Set.of(), Set.of());

  private final TestServer server = TestServer.shared();
  private final UUID node = UUID.randomUUID();
  private final String datacenter = "dc-" + node;
  private final String silentListener = "http://127.0.0.1:" + TestServices.freePort();

  @Test
  void aLongPollEndsWithTheWorkAndEachJobVersionIsSentOnce() {
    long generation = register();
    long index = work(generation, FIRST).index();
    var poll =
        post(
            Protocol.WORK,
            SECRET,
            generation,
            new Work.Request(index, Set.of(), Set.of(), Set.of()));

    submitTwoInstances();

    Work work = read(poll.join(), Work.class);
    assertThat(work.assignments()).hasSize(2);
    assertThat(work.jobs())
        .singleElement()
        .satisfies(spec -> assertThat(spec.read().job().id()).isEqualTo(datacenter));
    assertThat(
            work(
                    generation,
                    new Work.Request(0, Set.of(work.jobs().getFirst().ref()), Set.of(), Set.of()))
                .jobs())
        .isEmpty();
  }

  @Test
  void aNodeIsSentOnlyWhatHasChangedUntilOneOfItsAllocationsIsCollected() {
    long generation = register();
    submitTwoInstances();
    Work first = work(generation, FIRST);
    Set<UUID> held = Set.copyOf(first.assignments().stream().map(Assignment::id).toList());
    UUID stopped = first.assignments().getFirst().id();
    Set<JobRef> jobs = Set.of(first.jobs().getFirst().ref());
    var running = new Report(1, Report.Status.RUNNING, 0, Map.of(), Map.of());
    status(
        Protocol.REPORTS,
        SECRET,
        generation,
        new ReportBatch(Map.of(first.assignments().getLast().id(), running)));

    send(request("/v1/allocation/" + stopped + "/stop").POST(HttpRequest.BodyPublishers.noBody()))
        .join();

    Work second = work(generation, new Work.Request(first.index(), jobs, held, held));
    assertThat(second.assignments())
        .filteredOn(each -> held.contains(each.id()))
        .map(Assignment::id, Assignment::stop)
        .containsExactly(tuple(stopped, true));
    assertThat(second.jobs()).isEmpty();

    var ended = new Report(1, Report.Status.COMPLETE, 0, Map.of(), Map.of());
    status(Protocol.REPORTS, SECRET, generation, new ReportBatch(Map.of(stopped, ended)));
    TestServer.eventually()
        .until(() -> {
          server.bean(GarbageCollector.class).collectNow();
          return server.bean(Allocations.class).find(stopped).isEmpty();
        });

    Work third = work(generation, new Work.Request(second.index(), jobs, held, Set.of()));
    assertThat(third.gone()).containsExactly(stopped);
    assertThat(third.assignments())
        .map(Assignment::id)
        .contains(first.assignments().getLast().id());
  }

  @Test
  void aNodeIsGivenOnlyTheVariablesOfTasksThatItRuns() {
    long generation = register();
    submitTwoInstances();
    Work work = work(generation, FIRST);
    UUID allocation = work.assignments().getFirst().id();
    String task = work.jobs().getFirst().read().job().groups().getFirst().tasks().getFirst().name();
    String path = "nomad/jobs/" + datacenter;
    server.bean(Variables.class).put("default", path, Map.of("k", "mine"), null);
    var own = new TemplateLookup(allocation, task, TemplateLookup.Kind.VARIABLE, path, "", 0);
    var other = TestNode.join(server, "elsewhere-" + node, 1000).credentials();

    assertThat(post(Protocol.LOOKUP, SECRET, generation, own).join().body()).contains("mine");
    assertThat(status(Protocol.LOOKUP, "x".repeat(32), generation, own)).isEqualTo(403);
    assertThat(status(Protocol.LOOKUP, SECRET, generation, "{}")).isEqualTo(400);
    for (TemplateLookup refused :
        List.of(
            Copy.with(own, TemplateLookup::name, path + "-not"),
            Copy.with(own, TemplateLookup::task, "none"),
            new TemplateLookup(
                allocation, task, TemplateLookup.Kind.IDENTITY, "undeclared", "", 0))) {
      assertThat(status(Protocol.LOOKUP, SECRET, generation, refused)).isEqualTo(403);
    }
    assertThatThrownBy(() -> server.bean(TemplateLookups.class).await(other.node(), own))
        .hasMessageContaining("does not run");
    var ended = new Report(1, Report.Status.COMPLETE, 0, Map.of(), Map.of());
    status(Protocol.REPORTS, SECRET, generation, new ReportBatch(Map.of(allocation, ended)));
    assertThat(status(Protocol.LOOKUP, SECRET, generation, own)).isEqualTo(403);
  }

  @Test
  void anEndedAllocationIsNoLongerAssignedButOnlyAnUnknownOneIsGone() {
    long generation = register();
    submitTwoInstances();
    UUID ended = work(generation, FIRST).assignments().getFirst().id();
    UUID unknown = UUID.randomUUID();
    var report = new Report(1, Report.Status.COMPLETE, 0, Map.of(), Map.of());

    var answer =
        post(
                Protocol.REPORTS,
                SECRET,
                generation,
                new ReportBatch(Map.of(ended, report, unknown, report)))
            .join();

    assertThat(answer.statusCode()).isEqualTo(204);
    assertThat(server.bean(Allocations.class).get(ended).allocation().report()).isEqualTo(report);
    Work work = work(generation, new Work.Request(0, Set.of(), Set.of(ended, unknown), Set.of()));
    assertThat(work.assignments()).map(Assignment::id).hasSize(1).doesNotContain(ended);
    assertThat(work.gone()).containsExactly(unknown);
    var forgetful = new Work.Request(0, Set.of(), Set.of(ended), Set.of(ended));
    assertThat(work(generation, forgetful).assignments())
        .filteredOn(Assignment::stop)
        .map(Assignment::id)
        .containsExactly(ended);
  }

  @Test
  void aSecondRegistrationFencesTheFirstAgentEvenInTheMiddleOfItsPoll() {
    long first = register();
    var request = new Work.Request(work(first, FIRST).index(), Set.of(), Set.of(), Set.of());
    var poll = post(Protocol.WORK, SECRET, first, request);

    long second = register();

    assertThat(poll.join().statusCode()).isEqualTo(409);
    assertThat(status(Protocol.REPORTS, SECRET, first, new ReportBatch(Map.of()))).isEqualTo(409);
    assertThat(status(Protocol.HEARTBEAT, SECRET, first, Map.of())).isEqualTo(409);
    assertThat(status(Protocol.HEARTBEAT, SECRET, second, Map.of())).isEqualTo(204);
  }

  @Test
  void strangersAreToldApartFromNodesThatMustRegisterAgain() {
    assertThat(status(Protocol.HEARTBEAT, SECRET, 1, Map.of())).isEqualTo(404);
    long generation = register();

    assertThat(status(Protocol.WORK, "x".repeat(32), generation, FIRST)).isEqualTo(403);
    assertThat(status(Protocol.REGISTER, "x".repeat(32), 0, registration(silentListener, null)))
        .isEqualTo(403);
    assertThat(
            status(Protocol.REGISTER, SECRET, 0, registration(silentListener, UUID.randomUUID())))
        .isEqualTo(403);
    assertThat(status(Protocol.REGISTER, SECRET, 0, registration(silentListener + "/v1/kv?", null)))
        .isEqualTo(400);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "null", "[]", "{}", "{\"profile\": {}}", "{\"pro"})
  void aMalformedMessageIsRefused(String body) {
    long generation = register();

    for (String route : Set.of(Protocol.REGISTER, Protocol.WORK, Protocol.REPORTS)) {
      assertThat(status(route, SECRET, generation, body)).as(route).isEqualTo(400);
    }
  }

  @Test
  void fieldsOfALaterAgentAreIgnored() {
    String request =
        "{\"index\": 0, \"jobs\": [], \"allocations\": [], \"unended\": [], \"later\": {\"a\": 1}}";

    assertThat(status(Protocol.WORK, SECRET, register(), request)).isEqualTo(200);
  }

  @Test
  void logsOfANodeThatIsAwayOrOfNoAllocationGetAClearError() {
    long generation = register();
    submitTwoInstances();
    UUID allocation = work(generation, FIRST).assignments().getFirst().id();

    HttpResponse<String> away =
        send(request("/v1/client/fs/logs/" + allocation + "?task=t")).join();
    assertThat(away.statusCode()).isEqualTo(503);
    assertThat(away.body()).contains("The agent of node " + node + " does not answer");
    assertThat(send(request("/v1/client/fs/ls/" + UUID.randomUUID())).join().body())
        .contains("alloc not found");
  }

  private long register() {
    return read(
            post(Protocol.REGISTER, SECRET, 0, registration(silentListener, null)).join(),
            NodeSession.class)
        .generation();
  }

  private NodeRegistration registration(String listener, UUID cluster) {
    var profile =
        new NodeProfile(
            "n",
            datacenter,
            "default",
            "",
            "127.0.0.1",
            null,
            Map.of(),
            Map.of(),
            Map.of("raw_exec", new NodeProfile.Driver(true, "Healthy")),
            new NodeProfile.Capacity(1000, 1, 1000, 1000, 20000, 32000));
    return new NodeRegistration(profile, listener, "token", null, cluster, null);
  }

  private void submitTwoInstances() {
    String file =
        """
        job "%1$s" {
          type        = "batch"
          datacenters = ["%1$s"]
          group "g" {
            count = 2
            task "t" {
              driver = "raw_exec"
              config { command = "true" }
            }
          }
        }
        """
            .formatted(datacenter);
    String body = "{\"Job\": " + JobJson.toNomad(JobReader.read(file)) + "}";
    HttpResponse<String> answer =
        send(request("/v1/jobs").PUT(HttpRequest.BodyPublishers.ofString(body))).join();
    assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
  }

  private Work work(long generation, Work.Request request) {
    return read(post(Protocol.WORK, SECRET, generation, request).join(), Work.class);
  }

  private int status(String route, String secret, long generation, Object message) {
    return post(route, secret, generation, message).join().statusCode();
  }

  private CompletableFuture<HttpResponse<String>> post(
      String route, String secret, long generation, Object message) {
    byte[] body = message instanceof String text ? text.getBytes(UTF_8) : Protocol.encode(message);
    return send(
        request(Protocol.path(node, route))
            .header(Protocol.SECRET_HEADER, secret)
            .header(Protocol.GENERATION_HEADER, String.valueOf(generation))
            .POST(HttpRequest.BodyPublishers.ofByteArray(body)));
  }

  private HttpRequest.Builder request(String target) {
    return HttpRequest.newBuilder(server.address().resolve(target));
  }

  private static CompletableFuture<HttpResponse<String>> send(HttpRequest.Builder request) {
    return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString());
  }

  private static <T> T read(HttpResponse<String> answer, Class<T> type) {
    assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
    return Protocol.decode(answer.body().getBytes(UTF_8), type);
  }
}
