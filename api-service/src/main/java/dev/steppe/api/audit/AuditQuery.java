package dev.steppe.api.audit;

import org.jspecify.annotations.Nullable;

/**
 * Which entries to read.
 *
 * @param namespace one, or {@code *} for all of them and for what belongs to none
 * @param kind null for all
 * @param subject empty for all
 * @param beforeId only older entries than this one, or 0 to start at the newest
 */
public record AuditQuery(
    String namespace, AuditEvent.@Nullable Kind kind, String subject, long beforeId, int limit) {}
