package dev.steppe.api.node;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.steppe.api.acl.JoinTokens;
import dev.steppe.api.audit.AuditEvent;
import dev.steppe.api.audit.AuditTrail;
import dev.steppe.api.platform.auth.NodeAuthenticator;
import dev.steppe.api.platform.auth.TokenSecrets;
import dev.steppe.api.platform.db.Columns;
import dev.steppe.api.platform.db.Commit;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.platform.db.Documents;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.overload.ActiveRequest;
import dev.steppe.api.platform.overload.SharedStatement;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.api.platform.web.NameRules;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.NodeProfile;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.RequestContextHolder;

/** Lets agents join, and tells the current agent of a node from an impostor or a duplicate. */
@Component
public class NodeSessions implements NodeAuthenticator {

  /** What an agent presents with every call after it has registered. */
  public record Credentials(UUID node, String secret, long generation) {
    @Override
    public String toString() {
      return "node %s, generation %d".formatted(node, generation);
    }
  }

  /**
   * Where a node serves logs and files, and the token that it asks for there.
   *
   * @param certificate the only one to trust there, or null to go by the authority
   */
  public record Listener(String url, String token, @Nullable String certificate) {
    @Override
    public String toString() {
      return url;
    }
  }

  /** A registration asked for a generation that is not the next, and was not applied. */
  public static final class OutOfTurn extends RuntimeException {
    private final long current;

    OutOfTurn(long current) {
      super("The node is at generation " + current, null, false, false);
      this.current = current;
    }

    public long current() {
      return current;
    }
  }

  private record Session(ByteBuffer secretHash, long generation, boolean ready, boolean purged) {}

  private final JdbcClient jdbc;
  private final Commits commits;
  private final Nodes nodes;
  private final NodeWriter writer;
  private final Heartbeats heartbeats;
  private final JoinTokens joinTokens;
  private final AuditTrail audit;

  private final SharedStatement<UUID, Optional<Session>> sessions =
      SharedStatement.vital("sessions", this::readSessions);

  /** One query a second serves every waiting node. */
  private final Cache<Boolean, Set<UUID>> purged =
      Caffeine.newBuilder().expireAfterWrite(Duration.ofSeconds(1)).build();

  NodeSessions(
      JdbcClient jdbc,
      Commits commits,
      Nodes nodes,
      NodeWriter writer,
      Heartbeats heartbeats,
      JoinTokens joinTokens,
      AuditTrail audit) {
    this.joinTokens = joinTokens;
    this.audit = audit;
    this.jdbc = jdbc;
    this.commits = commits;
    this.nodes = nodes;
    this.writer = writer;
    this.heartbeats = heartbeats;
  }

  /**
   * Adds a node or takes it over, and returns a generation that fences every earlier agent. Only a
   * node that is new, or that changes its {@link #standing}, needs the join token.
   *
   * @param caller names the generation that it asks for, or 0 for whichever is next
   * @throws OutOfTurn if that is not the next, as when a server thaws with an old request in hand
   */
  public long register(
      Credentials caller, NodeProfile profile, Listener listener, String joinToken) {
    // Before the commit, so that strangers cannot keep its lock busy.
    Optional<AuditEvent> admission = admit(caller.node(), caller.secret(), profile, joinToken);
    // The node is alive, however long the commit has to wait.
    heartbeats.refresh(caller.node());
    if (nextGeneration(caller, profile, listener).isEmpty()) {
      return caller.generation();
    }
    return commits.callEvenOnHold(commit -> {
      OptionalLong next = nextGeneration(caller, profile, listener);
      if (next.isPresent()) {
        if (admission.isEmpty() && nodes.find(caller.node()).isEmpty()) {
          // It was purged while this waited.
          throw Refusal.notFound("node");
        }
        takeOver(
            commit,
            new Credentials(caller.node(), caller.secret(), next.getAsLong()),
            profile,
            listener);
        admission.ifPresent(event -> audit.record(commit, event));
      }
      return next.orElse(caller.generation());
    });
  }

  /** Empty if this very registration has been applied, and only its answer was lost. */
  private OptionalLong nextGeneration(Credentials caller, NodeProfile profile, Listener listener) {
    long current =
        sessions
            .ask(caller.node())
            .map(found -> requireSecret(found, caller.secret()))
            .map(Session::generation)
            .orElse(0L);
    if (caller.generation() == 0 || caller.generation() == current + 1) {
      return OptionalLong.of(current + 1);
    }
    // Each agent process makes up a listener token of its own.
    if (caller.generation() == current
        && listener(caller.node()).equals(Optional.of(listener))
        && nodes.get(caller.node()).node().profile().equals(profile)) {
      return OptionalLong.empty();
    }
    throw new OutOfTurn(current);
  }

  private void takeOver(Commit commit, Credentials next, NodeProfile profile, Listener listener) {
    UUID id = next.node();
    Optional<StoredNode> known = nodes.find(id);
    Node node =
        known
            .map(stored -> ready(stored.node(), commit.now()).withProfile(profile))
            .orElseGet(() -> new Node(id, profile, Node.Status.READY, commit.now(), true, null));
    jdbc.sql(
            """
            INSERT INTO node (id, secret_hash, generation, listener_url, listener_token, listener_certificate, state, ready,
              draining, create_index, modify_index, created_at, modified_at)
            VALUES (:id, :hash, :generation, :url, :token, :certificate, :state::json, true, false, :index, :index, :now, :now)
            ON CONFLICT (id) DO UPDATE SET generation = :generation, listener_url = :url, listener_token = :token, listener_certificate = :certificate,
              purged = false, create_index = CASE WHEN node.purged THEN :index ELSE node.create_index END\
            """)
        .param("id", id)
        .param("hash", TokenSecrets.hash(next.secret()))
        .param("generation", next.generation())
        .param("url", listener.url())
        .param("token", listener.token())
        .param("certificate", listener.certificate())
        .param("state", Documents.write(node))
        .param("index", commit.index())
        .param("now", Columns.timestamp(commit.now()))
        .update();
    heartbeats.begin(id);
    commit.touch(Topic.work(id));
    if (!known.map(StoredNode::node).equals(Optional.of(node))) {
      writer.write(commit, node, known.map(StoredNode::lastDrain).orElse(null));
    }
  }

  /**
   * Checks an agent's credentials, and ends the request's later waits if the node is purged.
   *
   * @throws Refusal NOT_FOUND if the node must register again, FORBIDDEN for a wrong secret, and
   *     CONFLICT if another agent has registered as this node since
   */
  public void authenticate(Credentials credentials) {
    currentSession(credentials, recent(credentials.node()));
    ActiveRequest.keepChecking(() -> {
      if (purged.get(Boolean.TRUE, _ -> readPurged()).contains(credentials.node())) {
        confirm(credentials);
      }
    });
  }

  /** Refuses as {@link #authenticate}, by how things stand now and not when the request came. */
  public void confirm(Credentials credentials) {
    currentSession(credentials, sessions.ask(credentials.node()));
  }

  /**
   * Notes that a node is alive, and brings it back if it was down. Refuses as {@link
   * #authenticate}.
   */
  public void heartbeat(Credentials credentials) {
    boolean wasReady = currentSession(credentials, recent(credentials.node())).ready();
    heartbeats.record(credentials.node());
    if (!wasReady) {
      heartbeats.bringBack(credentials.node());
    }
  }

  @Override
  public boolean refuseImpostor(UUID node, String secret) {
    return recent(node)
        .map(found -> requireSecret(found, secret))
        .filter(found -> !found.purged())
        .isPresent();
  }

  public Optional<Listener> listener(UUID node) {
    return jdbc.sql(
            "SELECT listener_url, listener_token, listener_certificate FROM node WHERE id = ? AND NOT purged")
        .param(node)
        .query((row, _) -> new Listener(row.getString(1), row.getString(2), row.getString(3)))
        .optional();
  }

  /** The entry for the audit trail, or nothing if the node comes back as what it was. */
  private Optional<AuditEvent> admit(
      UUID id, String secret, NodeProfile profile, String joinToken) {
    refuseImpostor(id, secret);
    Optional<List<AuditEvent.Edit>> changes =
        nodes
            .find(id)
            .map(known ->
                AuditEvent.Edit.between(standing(known.node().profile()), standing(profile)));
    if (changes.filter(List::isEmpty).isPresent()) {
      return Optional.empty();
    }
    NameRules.checkSegment("pool", profile.pool());
    String applicant =
        changes
            .map(edits ->
                "a node that changes its "
                    + edits.stream()
                        .map(AuditEvent.Edit::path)
                        .collect(Collectors.joining(" and ")))
            .orElse("a new node");
    String detail = profile.name() + ". " + joinTokens.admit(joinToken, applicant, profile.pool());
    return Optional.of(
        new AuditEvent(
            AuditEvent.Kind.NODE, "join", "", id.toString(), detail, changes.orElse(List.of())));
  }

  /** These decide whose work a node is given, and where a sync worker sends its Consul token. */
  private static Map<String, String> standing(NodeProfile profile) {
    return Map.of(
        "datacenter", profile.datacenter(),
        "pool", profile.pool(),
        "class", profile.nodeClass(),
        "Consul address", Objects.requireNonNullElse(profile.consulAddress(), ""));
  }

  private static Session currentSession(Credentials credentials, Optional<Session> stored) {
    Session session =
        requireSecret(
            stored.filter(found -> !found.purged()).orElseThrow(() -> Refusal.notFound("node")),
            credentials.secret());
    if (session.generation() > credentials.generation()) {
      throw new Refusal(
          Refusal.Kind.CONFLICT,
          "Another agent has registered as node %s. Two agents must not share a data folder or a copy of one."
              .formatted(credentials.node()));
    }
    if (session.generation() < credentials.generation()) {
      // The database was restored from before this agent registered.
      throw Refusal.notFound("node");
    }
    return session;
  }

  /** Read once for the guards and the route. */
  private Optional<Session> recent(UUID node) {
    RequestAttributes request = RequestContextHolder.getRequestAttributes();
    String name = "session/" + node;
    if (request != null
        && request.getAttribute(name, RequestAttributes.SCOPE_REQUEST) instanceof Session known) {
      return Optional.of(known);
    }
    Optional<Session> found = sessions.ask(node);
    if (request != null && found.isPresent()) {
      request.setAttribute(name, found.get(), RequestAttributes.SCOPE_REQUEST);
    }
    return found;
  }

  private List<Optional<Session>> readSessions(List<UUID> ids) {
    Map<UUID, Session> found = new HashMap<>();
    RowCallbackHandler add =
        row ->
            found.put(
                row.getObject(1, UUID.class),
                new Session(
                    ByteBuffer.wrap(row.getBytes(2)),
                    row.getLong(3),
                    row.getBoolean(4),
                    row.getBoolean(5)));
    jdbc.sql("SELECT id, secret_hash, generation, ready, purged FROM node WHERE id = ANY (?)")
        .param(ids.toArray(UUID[]::new))
        .query(add);
    return ids.stream().map(id -> Optional.ofNullable(found.get(id))).toList();
  }

  private Set<UUID> readPurged() {
    return jdbc.sql("SELECT id FROM node WHERE purged")
        .query((row, _) -> row.getObject(1, UUID.class))
        .set();
  }

  private static Session requireSecret(Session session, String secret) {
    if (!MessageDigest.isEqual(session.secretHash().array(), TokenSecrets.hash(secret))) {
      throw new Refusal(
          Refusal.Kind.FORBIDDEN, "Permission denied: the node's secret does not match");
    }
    return session;
  }

  private static Node ready(Node node, Instant now) {
    return node.status() == Node.Status.READY ? node : node.withStatus(Node.Status.READY, now);
  }
}
