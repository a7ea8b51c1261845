package dev.steppe.agent;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.steppe.core.cluster.Report;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.job.Job;
import dev.steppe.wire.protocol.Assignment;
import dev.steppe.wire.protocol.JobRef;
import dev.steppe.wire.protocol.NodeRegistration;
import dev.steppe.wire.protocol.NodeSession;
import dev.steppe.wire.protocol.Protocol;
import dev.steppe.wire.protocol.Registrations;
import dev.steppe.wire.protocol.ReportBatch;
import dev.steppe.wire.protocol.TemplateLookup;
import dev.steppe.wire.protocol.Work;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.NullNode;

/** Speaks the servers' side of the protocol to one node, and assigns whatever a test says. */
final class ScriptedServer implements AutoCloseable {
  static final UUID CLUSTER = UUID.fromString("c1c1c1c1-0000-4000-8000-000000000000");

  record Answer(int status, String body) {}

  private final HttpServer http;
  private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
  private final Map<UUID, Assignment> assignments = new HashMap<>();
  private final Map<JobRef, Job> jobs = new HashMap<>();
  private final Set<JobRef> unreadable = ConcurrentHashMap.newKeySet();
  private final Map<UUID, Report> reports = new HashMap<>();
  private final List<String> calls = new ArrayList<>();
  private NodeRegistration registration;
  private Answer forced;
  private JsonNode variable = NullNode.getInstance();
  private boolean frozen;
  private boolean refusingWork;
  private long generation;
  private long index = 1;
  private int jobsSent;

  ScriptedServer() {
    try {
      http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    http.createContext("/", this::handle);
    http.setExecutor(threads);
    http.start();
  }

  String address() {
    return "http://127.0.0.1:" + http.getAddress().getPort();
  }

  synchronized void assign(Assignment assignment, Job job) {
    assignments.put(assignment.id(), assignment);
    jobs.put(assignment.job(), job);
    changed();
  }

  synchronized void forget(UUID allocation) {
    assignments.remove(allocation);
    changed();
  }

  /** Answers every lookup with a variable of these items. */
  synchronized void setVariable(Map<String, String> items) {
    variable = JsonMapper.shared().valueToTree(Map.of("Items", items));
    changed();
  }

  /** Answers every call in this way, until it is given null. */
  synchronized void force(Answer answer) {
    forced = answer;
    changed();
  }

  /** From now on, answers 503 to every call for work, and other calls as before. */
  synchronized void refuseWork() {
    refusingWork = true;
    changed();
  }

  /** Takes every call from now on, and answers none. */
  synchronized void freeze() {
    frozen = true;
  }

  /** As if another agent had registered as the node. */
  synchronized void registerDuplicate() {
    generation++;
    changed();
  }

  synchronized Report report(UUID allocation) {
    return reports.getOrDefault(allocation, Report.NONE);
  }

  synchronized NodeRegistration registration() {
    return registration;
  }

  synchronized long calls(String route) {
    return calls.stream().filter(route::equals).count();
  }

  synchronized int jobsSent() {
    return jobsSent;
  }

  @Override
  public void close() {
    http.stop(0);
    threads.shutdownNow();
  }

  private void changed() {
    index++;
    notifyAll();
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      String path = exchange.getRequestURI().getPath();
      long claimed =
          Long.parseLong(exchange.getRequestHeaders().getFirst(Protocol.GENERATION_HEADER));
      Answer answer =
          answer(
              path.substring(path.lastIndexOf('/')),
              claimed,
              exchange.getRequestBody().readAllBytes());
      if (answer.status() == 429) {
        exchange.getResponseHeaders().set("Retry-After", "3600");
      }
      exchange.sendResponseHeaders(answer.status(), 0);
      exchange.getResponseBody().write(answer.body().getBytes(StandardCharsets.UTF_8));
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized Answer answer(String route, long claimed, byte[] body)
      throws InterruptedException {
    calls.add(route);
    Work.Request request =
        route.equals(Protocol.WORK) ? Protocol.decode(body, Work.Request.class) : null;
    boolean lookup = route.equals(Protocol.LOOKUP);
    // No registration is ever asked for, so only the first answer is news.
    boolean registrations = route.equals(Protocol.REGISTRATIONS);
    boolean idle = registrations && Protocol.decode(body, Registrations.Request.class).index() > 0;
    long seen =
        request != null
            ? request.index()
            : lookup ? Protocol.decode(body, TemplateLookup.class).index() : 0;
    while (frozen || (forced == null && (idle || seen >= index))) {
      wait();
    }
    if (forced != null) {
      return forced;
    }
    if (refusingWork && route.equals(Protocol.WORK)) {
      return new Answer(503, "no connection");
    }
    if (route.equals(Protocol.REGISTER)) {
      registration = Protocol.decode(body, NodeRegistration.class);
      generation++;
      changed();
      return ok(new NodeSession(CLUSTER, generation, Duration.ofMillis(100)));
    }
    if (claimed != generation) {
      return new Answer(409, "Another agent has registered");
    }
    if (registrations) {
      return ok(new Registrations(index, CLUSTER, Set.of(), List.of()));
    }
    if (route.equals(Protocol.OBSERVATIONS)) {
      return ok(new Registrations.Receipt(Set.of()));
    }
    if (lookup) {
      return ok(new TemplateLookup.Answer(index, variable));
    }
    if (route.equals(Protocol.REPORTS)) {
      Protocol.decode(body, ReportBatch.class)
          .reports()
          .forEach((id, report) ->
              reports.merge(id, report, (a, b) -> a.sequence() < b.sequence() ? b : a));
    }
    return ok(request == null ? Map.of() : work(request));
  }

  private Work work(Work.Request request) {
    List<Assignment> open =
        assignments.values().stream()
            .filter(assignment -> !report(assignment.id()).status().ended())
            .map(assignment ->
                Copy.with(
                    assignment, Assignment::reportedSequence, report(assignment.id()).sequence()))
            .toList();
    List<Work.Sent> missing =
        open.stream()
            .map(Assignment::job)
            .distinct()
            .filter(ref -> !request.jobs().contains(ref))
            .map(this::sent)
            .toList();
    jobsSent += missing.size();
    Set<UUID> gone = new HashSet<>(request.allocations());
    gone.removeAll(assignments.keySet());
    return new Work(index, open, missing, gone, false);
  }

  private static Answer ok(Object message) {
    return new Answer(200, new String(Protocol.encode(message), StandardCharsets.UTF_8));
  }

  /** From now on, sends that version as a newer release might have written it. */
  void makeUnreadable(JobRef ref) {
    unreadable.add(ref);
  }

  private Work.Sent sent(JobRef ref) {
    Work.Sent sent = Work.Sent.of(ref, jobs.get(ref), _ -> true);
    if (unreadable.contains(ref)) {
      sent.job().path("job").asObject().put("fromTheFuture", true);
    }
    return sent;
  }
}
