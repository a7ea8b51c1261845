package dev.steppe.api.scheduling;

import dev.steppe.api.namespace.Namespaces;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.core.schedule.Command;
import java.util.Optional;
import org.springframework.stereotype.Component;

/**
 * Keeps unreviewed changes out of the namespaces that require approval. Every decision passes it.
 */
@Component
class ApprovalGate {
  private final Namespaces namespaces;

  ApprovalGate(Namespaces namespaces) {
    this.namespaces = namespaces;
  }

  /** Why the decision cannot be committed as it is, and the way to propose it. */
  Optional<String> objection(JobSnapshot snapshot, Decision decision) {
    String namespace = snapshot.key().namespace();
    if (!decision.altersJob(snapshot)
        || !namespaces
            .find(namespace)
            .map(found -> found.value().requiresApproval())
            .orElse(false)) {
      return Optional.empty();
    }
    String flags = "-namespace %s -propose MESSAGE".formatted(namespace);
    String way =
        switch (decision.asked()) {
          case Command.Stop _ ->
              "steppe job stop %s JOB"
                  .formatted(
                      decision.extra(Decision.Purge.class).isPresent() ? "-purge " + flags : flags);
          case Command.Scale _ -> "steppe job scale %s JOB GROUP COUNT".formatted(flags);
          case Command.Revert _, Command.MarkStable _ ->
              "steppe job revert %s JOB VERSION".formatted(flags);
          case Command.Redeploy _ -> "steppe job redeploy %s JOB".formatted(flags);
          case null, default ->
              "steppe job propose -namespace %s -message MESSAGE FILE".formatted(namespace);
        };
    return Optional.of(
        "Namespace \"%s\" requires an approved plan for this. Propose it with `%s`."
            .formatted(namespace, way));
  }

  /** Call it within the commit, before any of the decision is written. */
  void admit(PendingDecision pending) {
    if (pending.decision().extra(Decision.Warranted.class).isEmpty()) {
      objection(pending.snapshot(), pending.decision())
          .ifPresent(why -> {
            throw new Refusal(Refusal.Kind.FORBIDDEN, "Nothing was changed. " + why);
          });
    }
  }
}
