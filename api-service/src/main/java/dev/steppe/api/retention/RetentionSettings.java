package dev.steppe.api.retention;

import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** How long what has ended is kept. Jobs that an operator submitted, and their versions, stay. */
@ConfigurationProperties("steppe.retention")
record RetentionSettings(
    @DefaultValue("1h") Duration allocations,
    @DefaultValue("1h") Duration evaluations,
    @DefaultValue("4h") Duration childJobs,
    @DefaultValue("24h") Duration nodes) {

  static final RetentionSettings NONE =
      new RetentionSettings(Duration.ZERO, Duration.ZERO, Duration.ZERO, Duration.ZERO);
}
