package dev.steppe.api;

import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.properties.ConfigurationPropertiesScan;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;

/** Starts a server. Any number of them can share one database. */
@SpringBootApplication(proxyBeanMethods = false)
@ConfigurationPropertiesScan
public class ServerApplication {
  private static final int CONSUL_PORT = 8500;

  /**
   * Starts a server and returns once it is listening. The caller closes the context.
   *
   * @param properties Spring properties, which win over the environment and the defaults
   * @param extraConfiguration more to serve from this process, such as the dashboard
   */
  public static ConfigurableApplicationContext start(
      Map<String, Object> properties, Class<?>... extraConfiguration) {
    var environment = new StandardEnvironment();
    environment.getPropertySources().addFirst(new MapPropertySource("role", properties));
    String consul = environment.getProperty("steppe.consul.address", "");
    if (!consul.isEmpty()) {
      String token = environment.getProperty("steppe.consul.token", "");
      environment
          .getPropertySources()
          .addLast(new MapPropertySource("consul", selfRegistration(URI.create(consul), token)));
    }
    return new SpringApplicationBuilder(ServerApplication.class)
        .sources(extraConfiguration)
        .environment(environment)
        .properties("spring.config.name=steppe-server")
        .registerShutdownHook(false)
        .logStartupInfo(false)
        .run();
  }

  private static Map<String, Object> selfRegistration(URI consul, String token) {
    return Map.of(
        "spring.cloud.consul.enabled",
        true,
        "spring.cloud.consul.scheme",
        consul.getScheme(),
        "spring.cloud.consul.host",
        consul.getHost(),
        "spring.cloud.consul.port",
        consul.getPort() < 0 ? CONSUL_PORT : consul.getPort(),
        "spring.cloud.consul.discovery.acl-token",
        token);
  }

  /** Ticks in microseconds, as PostgreSQL does, so that a time reads back as it was written. */
  @Bean
  Clock clock() {
    return Clock.tick(Clock.systemUTC(), Duration.of(1, ChronoUnit.MICROS));
  }
}
