package dev.steppe.sync.worker;

import dev.steppe.consul.ConsulAccess;
import dev.steppe.consul.ConsulClient;
import dev.steppe.core.consul.ConsulAgent;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Which Consul agents a worker may call, and which of them answer it. For one thread. */
final class Reach {
  private static final Logger log = LoggerFactory.getLogger(Reach.class);
  private static final Duration PROBE_LIFETIME = Duration.ofSeconds(10);

  private record Probe(Future<?> answer, Instant until) {}

  private final ConsulAccess access;
  private final AllowedAddresses allowed;
  private final Map<ConsulAgent, Probe> probes = new HashMap<>();
  private final Set<String> refused = new HashSet<>();

  Reach(ConsulAccess access, AllowedAddresses allowed) {
    this.access = access;
    this.allowed = allowed;
  }

  ConsulClient client(ConsulAgent agent) {
    return new ConsulClient(agent.url(), access);
  }

  boolean mayCall(ConsulAgent agent) {
    if (agent.host() != null && !isThisMachine(agent.host())) {
      return false;
    }
    boolean allows = allowed.allows(agent.url());
    if (!allows && refused.add(agent.url())) {
      log.warn(
          "Not serving Consul at {}, an address that nothing vouches for. Add it to {}, or use https:// and give Consul's CA as CONSUL_CACERT.",
          agent.url(),
          AllowedAddresses.SETTING);
    }
    return allows;
  }

  /** Whether it has answered lately. It never waits, so the first answer is no. */
  boolean answers(ConsulAgent agent) {
    probes
        .values()
        .removeIf(probe -> probe.answer().isDone() && Instant.now().isAfter(probe.until()));
    return mayCall(agent)
        && probes.computeIfAbsent(agent, this::probe).answer().state() == Future.State.SUCCESS;
  }

  private Probe probe(ConsulAgent agent) {
    return new Probe(
        CompletableFuture.supplyAsync(client(agent)::services, Thread::startVirtualThread),
        Instant.now().plus(PROBE_LIFETIME));
  }

  private static boolean isThisMachine(String host) {
    try {
      InetAddress address = InetAddress.ofLiteral(host);
      return address.isLoopbackAddress() || NetworkInterface.getByInetAddress(address) != null;
    } catch (IOException | IllegalArgumentException e) {
      return false;
    }
  }
}
