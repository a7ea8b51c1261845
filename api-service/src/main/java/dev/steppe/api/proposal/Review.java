package dev.steppe.api.proposal;

import dev.steppe.api.audit.AuditEntry;
import dev.steppe.api.audit.AuditEvent;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.core.plan.Plan;
import dev.steppe.wire.plan.PlanResponse;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A proposal with all that its reviewer needs.
 *
 * @param proposed the plan as it was then
 * @param current the same plan made now; null if the proposal is closed or stale
 * @param stale why it no longer holds, or empty
 * @param changedSince what has been done to the job meanwhile, newest first
 */
public record Review(
    Stored<Proposal> stored,
    PlanResponse proposed,
    @Nullable Plan current,
    String stale,
    List<AuditEntry> changedSince) {
  public Proposal.Status status() {
    return stale.isEmpty() ? stored.value().status() : Proposal.Status.STALE;
  }

  /** One sentence for each of {@link #changedSince}. */
  String whoChangedIt() {
    return changedSince.stream()
        .map(entry ->
            " %s by %s: %s."
                .formatted(
                    entry.action(),
                    entry.actor(),
                    Stream.concat(
                            Stream.of(entry.detail()),
                            entry.changes().stream().limit(5).map(AuditEvent.Edit::path))
                        .collect(Collectors.joining(", "))))
        .collect(Collectors.joining());
  }
}
