package dev.steppe.agent.driver;

import java.time.Duration;

/**
 * What a task has used.
 *
 * @param cpu the processor time since it started, over all cores
 */
public record Usage(Duration cpu, long memoryBytes) {}
