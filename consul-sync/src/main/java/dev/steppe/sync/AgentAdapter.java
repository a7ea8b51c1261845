package dev.steppe.sync;

import dev.steppe.consul.ConsulClient;
import dev.steppe.consul.ConsulException;
import dev.steppe.core.consul.Catalog;
import dev.steppe.core.consul.HeldService;
import dev.steppe.core.consul.Write;
import dev.steppe.core.service.Digest;
import dev.steppe.core.service.ServiceInstance;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** One Consul agent in the core's terms. Whatever fails throws a {@link ConsulException}. */
final class AgentAdapter {
  private final ConsulClient consul;
  private volatile @Nullable String nodeName;

  AgentAdapter(ConsulClient consul) {
    this.consul = consul;
  }

  /** Tells one ACL token from another without revealing it. */
  String credential() {
    String token = consul.token();
    return token.isEmpty() ? "" : Digest.of(8, token);
  }

  /** The services, and of their checks those, whose IDs are {@code ours}. */
  List<HeldService> services(Predicate<String> ours) {
    JsonNode services = consul.services();
    Map<String, List<HeldService.Check>> checks = new HashMap<>();
    for (JsonNode check : consul.checks()) {
      // A token that may not read agent/self can learn the node's name here.
      nodeName = AgentJson.text(check, "Node");
      if (ours.test(AgentJson.text(check, "CheckID"))) {
        checks
            .computeIfAbsent(AgentJson.text(check, "ServiceID"), _ -> new ArrayList<>())
            .add(AgentJson.check(check));
      }
    }
    return services
        .valueStream()
        .filter(service -> ours.test(AgentJson.text(service, "ID")))
        .map(AgentJson::service)
        .map(fields -> new HeldService(fields, checks.getOrDefault(fields.id(), List.of())))
        .toList();
  }

  Optional<ServiceInstance> service(String id) {
    return consul.service(id).map(AgentJson::service);
  }

  /** The catalog's view of the agent's node, or of one service on it. It never throws. */
  Catalog catalog(@Nullable String onlyServiceId) {
    try {
      JsonNode node = consul.nodeServices(nodeName(), onlyServiceId);
      // A token without node:read gets 200 and null.
      if (!node.path("Node").isObject()) {
        nodeName = null;
        return Catalog.UNREADABLE;
      }
      Map<String, List<String>> tags = new HashMap<>();
      for (JsonNode service : node.path("Services")) {
        tags.put(AgentJson.text(service, "ID"), AgentJson.tags(service));
      }
      return new Catalog(true, tags);
    } catch (ConsulException e) {
      return Catalog.UNREADABLE;
    }
  }

  /** Waits until the feed's index passes {@code seen} or a minute is up, and returns the index. */
  long await(ConsulClient.NodeFeed feed, long seen) {
    return consul.await(feed, nodeName(), seen);
  }

  void write(Write write) {
    switch (write) {
      case Write.Register register -> consul.register(RegistrationJson.of(register));
      case Write.RemoveCheck removal -> consul.deregisterCheck(removal.checkId());
      case Write.Deregister removal -> consul.deregisterService(removal.serviceId());
    }
  }

  private String nodeName() {
    String name = nodeName;
    if (name == null) {
      name = AgentJson.text(consul.self().path("Config"), "NodeName");
      nodeName = name;
    }
    return name;
  }
}
