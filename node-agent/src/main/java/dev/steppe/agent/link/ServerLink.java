package dev.steppe.agent.link;

import dev.steppe.agent.allocation.NodeAllocations;
import dev.steppe.agent.concurrent.Threads;
import dev.steppe.client.NodeClient;
import dev.steppe.core.cluster.NodeProfile;
import dev.steppe.core.cluster.Report;
import dev.steppe.jobspec.job.Job;
import dev.steppe.sync.node.SyncLink;
import dev.steppe.wire.protocol.Inventory;
import dev.steppe.wire.protocol.JobRef;
import dev.steppe.wire.protocol.NodeRegistration;
import dev.steppe.wire.protocol.NodeSession;
import dev.steppe.wire.protocol.Protocol;
import dev.steppe.wire.protocol.Registrations;
import dev.steppe.wire.protocol.ReportBatch;
import dev.steppe.wire.protocol.TemplateLookup;
import dev.steppe.wire.protocol.VolumeCalls;
import dev.steppe.wire.protocol.Work;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.util.backoff.BackOffExecution;
import org.springframework.util.backoff.ExponentialBackOff;
import tools.jackson.core.JacksonException;

/**
 * Keeps the node registered, and runs three loops that never wait for each other: heartbeats, the
 * long poll for work, and reports. A failure is retried for ever, and touches no task.
 */
public final class ServerLink implements SyncLink {
  private static final Logger log = LoggerFactory.getLogger(ServerLink.class);
  private static final long LONGEST_PAUSE_MILLIS = 10_000;
  private static final Duration REGISTERING = Duration.ofSeconds(2);
  private static final ExponentialBackOff RETRY = new ExponentialBackOff(100, 2);

  static {
    RETRY.setMaxInterval(2000);
    RETRY.setJitter(50);
  }

  private interface Call {
    void make(NodeSession session) throws IOException, InterruptedException;
  }

  private interface Question<T> {
    T put(NodeSession session) throws IOException, InterruptedException;
  }

  private final NodeClient client;
  private final Supplier<NodeRegistration> registration;
  private final NodeAllocations allocations;
  private final Outbox outbox;
  private final CountDownLatch registered = new CountDownLatch(1);

  private volatile @Nullable NodeSession session;
  private @Nullable NodeProfile advertised;
  private volatile boolean fenced;
  private volatile long heartbeatDue = System.nanoTime();

  /** What has been logged since the last heartbeat that got through. */
  private final Set<String> loggedErrors = ConcurrentHashMap.newKeySet();

  // Only the work loop uses these.
  private @Nullable NodeSession indexSession;
  private long index;
  private long recountDue;

  public ServerLink(
      NodeClient client,
      Supplier<NodeRegistration> registration,
      NodeAllocations allocations,
      Outbox outbox) {
    this.client = client;
    this.registration = registration;
    this.allocations = allocations;
    this.outbox = outbox;
  }

  /** Runs until its threads are interrupted, or another agent takes the node over. */
  public void start(Threads threads) {
    threads.start(() -> repeat(() -> withSession(this::heartbeat)));
    threads.start(
        () -> repeat(() -> honouringRetryAfter(() -> withSession(this::fetchWorkOrOffer))));
    threads.start(() -> repeat(() -> honouringRetryAfter(this::sendReports)));
  }

  public boolean awaitRegistered(Duration limit) throws InterruptedException {
    return registered.await(limit.toNanos(), TimeUnit.NANOSECONDS);
  }

  /** Tells the servers of a changed profile now, rather than with the next call. */
  public void advertise() throws InterruptedException {
    boolean _ = attempt(this::session);
  }

  public boolean hasRegistered() {
    return registered.getCount() == 0;
  }

  /** For how long a heartbeat has been overdue. */
  public Duration silence() {
    return Duration.ofNanos(Math.max(0, System.nanoTime() - heartbeatDue));
  }

  /** Asks a server for leave to mount a CSI volume. */
  public VolumeCalls.Attachment attach(VolumeCalls.ClaimRef claim)
      throws IOException, InterruptedException {
    return ask(accepted(), used -> client.attach(used, claim));
  }

  /** Asks a server for something that a template reads. */
  public TemplateLookup.Answer lookUp(TemplateLookup lookup)
      throws IOException, InterruptedException {
    return ask(accepted(), used -> client.lookUp(used, lookup));
  }

  @Override
  public Registrations awaitRegistrations(Registrations.Request request)
      throws IOException, InterruptedException {
    return ask(accepted(), used -> client.awaitRegistrations(used, request));
  }

  @Override
  public Registrations.Receipt observe(Registrations.News news)
      throws IOException, InterruptedException {
    return ask(current(), used -> client.observe(used, news));
  }

  @Override
  public Instant now() {
    return client.clock().instant();
  }

  @Override
  public boolean isFenced() {
    return fenced;
  }

  /** For those who ask while the node is still registering, as adopted tasks do. */
  private NodeSession accepted() throws IOException, InterruptedException {
    boolean _ = awaitRegistered(REGISTERING);
    return current();
  }

  /**
   * Without the lock, which is held for as long as a silent server is asked to register the node.
   */
  private NodeSession current() throws IOException {
    NodeSession current = session;
    if (current == null) {
      throw new IOException("No server has accepted this node yet");
    }
    return current;
  }

  private void heartbeat(NodeSession current) throws IOException, InterruptedException {
    client.heartbeat(current);
    loggedErrors.clear();
    heartbeatDue = System.nanoTime() + current.heartbeatInterval().toNanos();
    Thread.sleep(current.heartbeatInterval());
  }

  private void fetchWorkOrOffer(NodeSession current) throws IOException, InterruptedException {
    try {
      fetchWork(current);
    } catch (NodeClient.RefusedException refusal) {
      if (refusal.onHold()) {
        offerInventory(current);
      }
      throw refusal;
    }
  }

  /** Each job goes apart, as all together could pass the servers' limit on a request. */
  private void offerInventory(NodeSession current) throws IOException, InterruptedException {
    for (JobRef ref : client.offer(current, allocations.inventory()).jobs()) {
      Optional<Job> job = allocations.job(ref);
      if (job.isPresent()) {
        client.offer(current, new Inventory.Version(ref, job.get()));
      }
    }
  }

  private void fetchWork(NodeSession current) throws IOException, InterruptedException {
    long seen = current.equals(indexSession) && System.nanoTime() - recountDue < 0 ? index : 0;
    if (seen == 0) {
      recountDue = System.nanoTime() + Protocol.scattered(Protocol.RECOUNT).toNanos();
    }
    // Until this request succeeds, the next one asks for everything.
    indexSession = null;
    Work work = client.awaitWork(current, allocations.request(seen), Work.class);
    allocations.apply(current.cluster(), work);
    index = work.index();
    indexSession = current;
  }

  private void sendReports() throws IOException, InterruptedException {
    Map<UUID, Report> batch = outbox.awaitBatch();
    withSession(current -> client.report(current, new ReportBatch(batch)));
    outbox.delivered(batch);
    allocations.delivered(batch);
  }

  /** Waits as an overloaded server asks. Heartbeats do not, since silence would cost the node. */
  private static void honouringRetryAfter(Threads.Work request)
      throws IOException, InterruptedException {
    try {
      request.run();
    } catch (NodeClient.RefusedException refusal) {
      Thread.sleep(Math.min(refusal.retryAfter().toMillis(), LONGEST_PAUSE_MILLIS));
      throw refusal;
    }
  }

  private void repeat(Threads.Work request) throws InterruptedException {
    BackOffExecution retry = RETRY.start();
    while (!fenced && !Thread.currentThread().isInterrupted()) {
      if (attempt(request)) {
        retry = RETRY.start();
      } else {
        Thread.sleep(retry.nextBackOff());
      }
    }
  }

  private boolean attempt(Threads.Work request) throws InterruptedException {
    try {
      request.run();
      return true;
    } catch (IOException e) {
      error(String.valueOf(e.getMessage()));
    } catch (JacksonException e) {
      error(("A server's answer cannot be read " + e.getPathReference()).strip());
    } catch (RuntimeException e) {
      error(e.toString());
    }
    return false;
  }

  private void withSession(Call call) throws IOException, InterruptedException {
    boolean _ =
        ask(
            session(),
            current -> {
              try {
                call.make(current);
                return true;
              } catch (NodeClient.RefusedException refusal) {
                refused(current, refusal);
                throw refusal;
              }
            });
  }

  /**
   * A node registers again whenever its profile changes, which ends the requests that it has under
   * way.
   */
  private <T> T ask(NodeSession first, Question<T> question)
      throws IOException, InterruptedException {
    for (NodeSession used = first; ; used = current()) {
      try {
        return question.put(used);
      } catch (NodeClient.RefusedException refusal) {
        if (!refusal.fenced() || isCurrent(used)) {
          throw refusal;
        }
      }
    }
  }

  private synchronized boolean isCurrent(NodeSession used) {
    return used.equals(session);
  }

  /** Registers when there is no session, or the node is no longer as it was advertised. */
  private synchronized NodeSession session() throws IOException, InterruptedException {
    if (fenced) {
      throw new IOException("Another agent has taken this node over");
    }
    NodeRegistration wanted = registration.get();
    if (session == null || !wanted.profile().equals(advertised)) {
      // A registration whose answer is lost has still ended the old session.
      session = null;
      session = client.register(wanted);
      advertised = wanted.profile();
      registered.countDown();
    }
    return session;
  }

  private synchronized void refused(NodeSession used, NodeClient.RefusedException refusal) {
    // Otherwise this agent has itself registered since the request was sent.
    if (used.equals(session)) {
      if (refusal.nodeUnknown()) {
        session = null;
      } else if (refusal.fenced()) {
        fenced = true;
        log.error("This agent takes no more orders. {}", refusal.getMessage());
      }
    }
  }

  private void error(String what) {
    if (!fenced && !Thread.currentThread().isInterrupted() && loggedErrors.add(what)) {
      log.warn("{}. Tasks keep running, and the agent keeps trying.", what);
    }
  }
}
