package dev.steppe.wire.service;

import dev.steppe.wire.json.Wire;

/**
 * The latest result of a check of a service whose provider is {@code nomad}.
 *
 * @param mode {@code healthiness}, or {@code readiness} if deployments ignore it
 * @param status {@code success}, {@code failure} or {@code pending}
 * @param timestamp when the result last changed, in Unix seconds
 */
@Wire
public record CheckResult(
    String id,
    String check,
    String group,
    String task,
    String service,
    String mode,
    String status,
    String output,
    long timestamp) {}
