package dev.steppe.api.audit;

import dev.steppe.wire.event.AuditEntryView;
import dev.steppe.wire.json.WireNames;
import java.time.Instant;
import java.util.List;

/**
 * An act as the trail holds it.
 *
 * @param id grows with time
 * @param index the commit that made the change
 * @param actor the name that the token had then; {@code anonymous} without one, and {@code steppe}
 *     for what the server did by itself
 * @param accessor the token's public ID, or empty
 */
public record AuditEntry(
    long id,
    long index,
    Instant time,
    String actor,
    String accessor,
    AuditEvent.Kind kind,
    String verb,
    String namespace,
    String subject,
    String detail,
    List<AuditEvent.Edit> changes) {
  /** The kind and the verb, such as {@code job.scale}. */
  public String action() {
    return WireNames.of(kind) + "." + verb;
  }

  public AuditEntryView view() {
    return new AuditEntryView(
        id,
        index,
        time,
        actor,
        accessor,
        action(),
        namespace,
        subject,
        detail,
        changes.stream()
            .map(edit -> new AuditEntryView.AuditChange(edit.path(), edit.before(), edit.after()))
            .toList());
  }
}
