package dev.steppe.wire.event;

import dev.steppe.wire.json.Wire;
import java.time.Instant;
import java.util.List;

/**
 * Who changed what, and when.
 *
 * @param index the commit that made the change
 * @param actor the name of the token; {@code anonymous} without one, and {@code steppe} for what
 *     the server did by itself
 * @param action such as {@code job.scale}
 * @param changes the fields that changed, with secrets masked
 */
@Wire
public record AuditEntryView(
    long id,
    long index,
    Instant time,
    String actor,
    String accessorId,
    String action,
    String namespace,
    String subject,
    String detail,
    List<AuditChange> changes) {
  /** One field before and after; empty text where it had no value. */
  @Wire
  public record AuditChange(String path, String before, String after) {}
}
