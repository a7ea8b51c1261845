package dev.steppe.api.server;

import dev.steppe.api.platform.background.PeriodicTask;
import dev.steppe.wire.protocol.ServerLookup;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.cloud.consul.ConditionalOnConsulEnabled;
import org.springframework.cloud.consul.ConsulClient;
import org.springframework.cloud.consul.discovery.ConsulDiscoveryProperties;
import org.springframework.cloud.consul.discovery.HeartbeatProperties;
import org.springframework.cloud.consul.model.http.agent.NewService;
import org.springframework.cloud.consul.serviceregistry.ConsulRegistration;
import org.springframework.cloud.consul.serviceregistry.ConsulServiceRegistry;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;
import org.springframework.web.client.RestClientException;

/** Keeps this server registered in Consul, whenever Consul is there to be told. */
@Component
@ConditionalOnConsulEnabled
class SelfRegistration implements PeriodicTask {
  private static final Logger log = LoggerFactory.getLogger(SelfRegistration.class);

  private final ConsulClient consul;
  private final ConsulDiscoveryProperties discovery;
  private final ConsulServiceRegistry registry;
  private final LocalServer self;
  private boolean registered;
  private boolean failing;
  private boolean left;

  SelfRegistration(ConsulClient consul, ConsulDiscoveryProperties discovery, LocalServer self) {
    this.consul = consul;
    this.discovery = discovery;
    this.registry = new ConsulServiceRegistry(consul, discovery, null, new HeartbeatProperties());
    this.self = self;
  }

  @Override
  public synchronized void run() {
    if (left) {
      return;
    }
    ConsulRegistration registration = registration();
    try {
      // Registering again would reset the check, so look first.
      Map<String, ?> present = consul.getAgentServices().getBody();
      if (!registered || present == null || !present.containsKey(registration.getInstanceId())) {
        registry.register(registration);
        registered = true;
      }
      failing = false;
    } catch (RestClientException e) {
      if (!failing) {
        log.warn("Cannot register in Consul, and will keep trying: {}", e.getMessage());
      }
      failing = true;
    }
  }

  @Override
  public Duration interval() {
    return Duration.ofSeconds(5);
  }

  /** Comes before the listener closes, so that clients are first sent elsewhere. */
  @EventListener(ContextClosedEvent.class)
  synchronized void leave() {
    left = true;
    try {
      if (registered) {
        registry.deregister(registration());
      }
    } catch (RestClientException e) {
      log.warn("Could not deregister from Consul: {}", e.getMessage());
    }
  }

  private ConsulRegistration registration() {
    Member member = self.member();
    var check = new NewService.Check();
    check.setHttp(self.address() + "/actuator/health/readiness");
    check.setInterval("5s");
    check.setTimeout("3s");
    check.setStatus("passing");
    // Consul need not know the cluster's authority: the check sends nothing secret.
    check.setTlsSkipVerify(self.isSecure());
    check.setDeregisterCriticalServiceAfter("10m");

    var service = new NewService();
    service.setId(("steppe-server-" + member.authority()).replaceAll("[^A-Za-z0-9]+", "-"));
    service.setName(Objects.requireNonNullElse(discovery.getServiceName(), "steppe"));
    service.setAddress(member.host());
    service.setPort(member.port());
    service.setTags(discovery.getTags());
    service.setMeta(Map.of(ServerLookup.SECURE, String.valueOf(self.isSecure())));
    service.setCheck(check);
    return new ConsulRegistration(service, discovery);
  }
}
