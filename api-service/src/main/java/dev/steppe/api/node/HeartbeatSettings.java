package dev.steppe.api.node;

import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * How the servers treat nodes.
 *
 * @param heartbeatTtl how long a node may be silent before it counts as down
 */
@ConfigurationProperties("steppe.nodes")
public record HeartbeatSettings(@DefaultValue("20s") Duration heartbeatTtl) {

  public HeartbeatSettings {
    if (heartbeatTtl.compareTo(Duration.ofSeconds(1)) < 0) {
      throw new IllegalArgumentException("steppe.nodes.heartbeat-ttl must be at least 1s");
    }
  }

  /** How often agents are told to send a heartbeat, so that three in a row may go missing. */
  public Duration heartbeatInterval() {
    return heartbeatTtl.dividedBy(4);
  }
}
