package dev.steppe.api.platform.overload;

import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * How much a server takes on at one time. Clients and nodes each have these to themselves.
 *
 * @param maxPlanning plans, parses and validations, which hold a core and much memory
 * @param maxWaiting blocking queries, streams and templates' lookups; a node's own polls do not
 *     count
 * @param queueTimeout how long a request may wait for its turn
 */
@ConfigurationProperties("steppe.http")
record LoadSettings(
    @DefaultValue("64") int maxWorking,
    @DefaultValue("4") int maxPlanning,
    @DefaultValue("10000") int maxWaiting,
    @DefaultValue("2s") Duration queueTimeout) {

  LoadSettings {
    if (maxWorking < 1 || maxPlanning < 1 || maxWaiting < 1) {
      throw new IllegalArgumentException(
          "steppe.http.max-working, max-planning and max-waiting must each be at least 1");
    }
    if (queueTimeout.isNegative()) {
      throw new IllegalArgumentException("steppe.http.queue-timeout cannot be negative");
    }
  }
}
