package dev.steppe.api.proposal;

import dev.steppe.api.audit.AuditEntry;
import dev.steppe.api.audit.AuditEvent;
import dev.steppe.api.audit.AuditQuery;
import dev.steppe.api.audit.AuditTrail;
import dev.steppe.api.job.JobCommands;
import dev.steppe.api.job.Jobs;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.plan.Plan;
import dev.steppe.core.schedule.RefusedException;
import dev.steppe.jobspec.read.JobFormat;
import dev.steppe.jobspec.render.JobHcl;
import dev.steppe.wire.plan.PlanResponse;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.springframework.stereotype.Component;

/** Tells how proposals stand against their jobs. */
@Component
public class Reviews {
  private static final Set<String> NEW_VERSIONS =
      Set.of("create", "update", "scale", "revert", "auto-revert", "redeploy", "stop", "purge");
  private static final int ENTRIES_READ = 100;
  private static final int CHANGES_SHOWN = 10;

  private final ProposalStore store;
  private final Jobs jobs;
  private final JobCommands commands;
  private final AuditTrail audit;

  Reviews(ProposalStore store, Jobs jobs, JobCommands commands, AuditTrail audit) {
    this.store = store;
    this.jobs = jobs;
    this.commands = commands;
    this.audit = audit;
  }

  /** Plans an open proposal again, since its effect may have changed though its job has not. */
  public Review of(Caller reader, UUID id) {
    Stored<Proposal> stored = store.get(id);
    Proposal proposal = stored.value();
    reader.require(Capability.READ_JOB, proposal.job().namespace());
    PlanResponse proposed = store.planOf(id);
    Optional<ProposedChange> change = store.changeOf(id);
    if (change.isEmpty()) {
      return new Review(stored, proposed, null, "", List.of());
    }
    String stale;
    try {
      Plan current =
          commands
              .planAgain(reader, proposal.job(), change.get().command(), proposal.digest())
              .plan();
      return new Review(stored, proposed, current, "", List.of());
    } catch (RefusedException refused) {
      stale = "It cannot be done now: %s.".formatted(refused.getMessage());
    } catch (Refusal refusal) {
      stale =
          switch (refusal.kind()) {
            case CONFLICT, INVALID, FORBIDDEN -> refusal.getMessage();
            case NOT_FOUND -> "It cannot be done now: %s.".formatted(refusal.getMessage());
            default -> throw refusal;
          };
    }
    return new Review(stored, proposed, null, stale, changesSince(reader, stored));
  }

  /** For a list. It sees only whether the job has changed, which takes no plan. */
  public Proposal.Status quickStatus(Proposal proposal) {
    return proposal.isOpen()
            && jobs.find(proposal.job()).map(StoredJob::jobModifyIndex).orElse(0L)
                != proposal.jobModifyIndex()
        ? Proposal.Status.STALE
        : proposal.status();
  }

  /** The proposed job with the secrets that its plan masks, or empty text. */
  public String hclOf(Caller reader, UUID id) {
    reader.require(Capability.READ_JOB, store.jobOf(id).namespace());
    return store.changeOf(id).orElse(null) instanceof ProposedChange.Run run
        ? JobHcl.render(JobFormat.read(run.job()))
        : "";
  }

  private List<AuditEntry> changesSince(Caller reader, Stored<Proposal> stored) {
    Proposal proposal = stored.value();
    return audit
        .read(
            reader,
            new AuditQuery(
                proposal.job().namespace(),
                AuditEvent.Kind.JOB,
                proposal.job().id(),
                0,
                ENTRIES_READ))
        .stream()
        .filter(
            entry -> entry.index() > stored.createIndex() && NEW_VERSIONS.contains(entry.verb()))
        .limit(CHANGES_SHOWN)
        .toList();
  }
}
