package dev.steppe.api.service;

import dev.steppe.api.node.NodeSessions;
import dev.steppe.api.node.Nodes;
import dev.steppe.api.platform.db.ClusterIdentity;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.overload.ActiveRequest;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.api.platform.watch.Topics;
import dev.steppe.core.consul.ConsulAgent;
import dev.steppe.core.consul.Observation;
import dev.steppe.core.consul.StoredForm;
import dev.steppe.sync.sql.Lease;
import dev.steppe.sync.sql.NodeLease;
import dev.steppe.wire.protocol.Protocol;
import dev.steppe.wire.protocol.Registrations;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Serves the sync loop of a node that runs its own. */
@Component
public class NodeRegistrations {
  private final JdbcClient jdbc;
  private final NodeSessions sessions;
  private final Nodes nodes;
  private final Topics topics;
  private final ClusterIdentity cluster;

  NodeRegistrations(
      JdbcClient jdbc, NodeSessions sessions, Nodes nodes, Topics topics, ClusterIdentity cluster) {
    this.jdbc = jdbc;
    this.sessions = sessions;
    this.nodes = nodes;
    this.topics = topics;
    this.cluster = cluster;
  }

  /** Moves when what is asked of a node's Consul changes. */
  static Topic topic(UUID node) {
    return new Topic("registrations/" + node);
  }

  public Registrations await(NodeSessions.Credentials caller, Registrations.Request request) {
    sessions.authenticate(caller);
    ActiveRequest.waitFreely();
    long index =
        topics.park(topic(caller.node()), request.index(), Protocol.scattered(Protocol.LONG_POLL));
    return leaseOf(caller).read(index, cluster.id(), request.revisions());
  }

  public Registrations.Receipt accept(NodeSessions.Credentials caller, Registrations.News news) {
    NodeLease lease = leaseOf(caller);
    Map<UUID, Observation> observations = new HashMap<>();
    news.observations().forEach((id, text) -> observations.put(id, observation(id, text)));
    try {
      return lease.accept(observations, news.writes(), news.strangers());
    } catch (NodeLease.NotItsOwn e) {
      throw new Refusal(Refusal.Kind.FORBIDDEN, "Permission denied. " + e.getMessage());
    }
  }

  private NodeLease leaseOf(NodeSessions.Credentials caller) {
    sessions.confirm(caller);
    ConsulAgent agent =
        ConsulAgent.of(nodes.get(caller.node()).node())
            .filter(named -> named.node() != null)
            .orElseThrow(() ->
                new Refusal(
                    Refusal.Kind.FORBIDDEN,
                    "This node did not register as one that keeps its own Consul in step"));
    return new NodeLease(jdbc, new Lease(agent, caller.node(), caller.generation()));
  }

  /** One with a gap in it would fail the commit that takes in every node's health. */
  private static Observation observation(UUID allocation, String text) {
    Refusal malformed =
        Refusal.invalid("The observation of allocation " + allocation + " is malformed");
    try {
      Observation observation = StoredForm.OBSERVED.read(text);
      if (hasNull(JsonMapper.shared().readTree(StoredForm.OBSERVED.write(observation)))) {
        throw malformed;
      }
      return observation;
    } catch (JacksonException | IllegalArgumentException | IllegalStateException e) {
      throw malformed;
    }
  }

  private static boolean hasNull(JsonNode value) {
    return value.isNull() || value.valueStream().anyMatch(NodeRegistrations::hasNull);
  }
}
