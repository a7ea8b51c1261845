package dev.steppe.jobspec.job;

import java.time.Duration;

/** How a group's allocations leave a draining node. */
public record Migrate(
    @Field(byDefault = "1", min = 0, doc = "How many allocations move at a time.") int maxParallel,
    @Field(byDefault = "checks", doc = "What makes a replacement healthy.") HealthCheck healthCheck,
    @Field(byDefault = "10s", doc = "How long it must stay so to count as healthy.")
        Duration minHealthyTime,
    @Field(byDefault = "5m", doc = "How long it has to become healthy.")
        Duration healthyDeadline) {}
