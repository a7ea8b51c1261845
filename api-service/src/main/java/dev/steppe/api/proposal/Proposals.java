package dev.steppe.api.proposal;

import dev.steppe.api.audit.AuditEvent;
import dev.steppe.api.audit.AuditTrail;
import dev.steppe.api.job.CommandResult;
import dev.steppe.api.job.JobCommand;
import dev.steppe.api.job.JobCommands;
import dev.steppe.api.job.JobPlan;
import dev.steppe.api.job.Preconditions;
import dev.steppe.api.job.Warrant;
import dev.steppe.api.namespace.Namespaces;
import dev.steppe.api.plan.PlanViews;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.db.Commit;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.web.NameRules;
import dev.steppe.api.proposal.Proposal.Step;
import dev.steppe.api.webhook.Notification;
import dev.steppe.api.webhook.NotificationOutbox;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.jobspec.diff.SecretMasking;
import dev.steppe.wire.json.WireNames;
import dev.steppe.wire.plan.PlanResponse;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;

/** Proposing, approving, rejecting and applying, for the API and the dashboard alike. */
@Component
public class Proposals {
  private static final int MOST_OPEN = 50;

  private final ProposalStore store;
  private final Reviews reviews;
  private final JobCommands commands;
  private final Namespaces namespaces;
  private final Commits commits;
  private final AuditTrail audit;
  private final NotificationOutbox outbox;

  Proposals(
      ProposalStore store,
      Reviews reviews,
      JobCommands commands,
      Namespaces namespaces,
      Commits commits,
      AuditTrail audit,
      NotificationOutbox outbox) {
    this.outbox = outbox;
    this.store = store;
    this.reviews = reviews;
    this.commands = commands;
    this.namespaces = namespaces;
    this.commits = commits;
    this.audit = audit;
  }

  /** Empty if the job would stay as it is. An author who proposes the same again gets the first. */
  public Optional<Review> propose(
      Caller caller, JobKey job, JobCommand command, Preconditions preconditions, String message) {
    ProposedChange change = ProposedChange.of(command);
    JobPlan plan = commands.planToShare(caller, job, command, preconditions);
    if (!plan.changesJob()) {
      return Optional.empty();
    }
    NameRules.checkText("message", message);
    if (message.isBlank()) {
      throw Refusal.invalid("A proposal needs a message that says why.");
    }
    Person author = Person.of(caller);
    PlanResponse view = PlanViews.of(plan, List.of(), true);
    Supplier<Optional<Stored<Proposal>>> repeated =
        () ->
            store.openOf(job).stream()
                .filter(open ->
                    open.value().digest().equals(plan.digest())
                        && open.value().action().equals(change.describe())
                        && author.is(open.value().author()))
                .findFirst();
    Stored<Proposal> stored =
        repeated
            .get()
            .orElseGet(() ->
                commits.call(commit ->
                    repeated
                        .get()
                        .orElseGet(() -> {
                          var first = new Step(Step.Kind.PROPOSE, author, message, commit.now());
                          return add(
                              commit,
                              caller,
                              new Proposal(
                                  UUID.randomUUID(),
                                  job,
                                  change.describe(),
                                  plan.digest(),
                                  plan.jobModifyIndex(),
                                  List.of(first)),
                              view,
                              change);
                        })));
    return Optional.of(new Review(stored, view, plan.plan(), "", List.of()));
  }

  /** Why the caller may not approve it, if they may not. */
  public static Optional<String> objectionToApprover(Caller caller, Proposal proposal) {
    Person approver = Person.of(caller);
    if (!caller.can(Capability.APPROVE_PLAN, proposal.job().namespace())) {
      return Optional.of(
          "this needs approve-plan in namespace \"%s\"".formatted(proposal.job().namespace()));
    }
    if (!approver.isNamed() || !proposal.author().isNamed()) {
      return Optional.of(
          "an approval needs an author and an approver who can be told apart: each must sign in, or use a token that has a name");
    }
    return approver.mayBe(proposal.author())
        ? Optional.of("the author of a proposal cannot approve it, under another token either")
        : Optional.empty();
  }

  /** A second approval changes nothing. */
  public void approve(Caller caller, UUID id, String comment) {
    NameRules.checkText("comment", comment);
    objectionToApprover(caller, store.get(id).value())
        .ifPresent(why -> {
          throw new Refusal(Refusal.Kind.FORBIDDEN, "Permission denied: %s.".formatted(why));
        });
    if (holding(caller, id).status() == Proposal.Status.PENDING) {
      commits.run(commit -> {
        Proposal proposal = open(id);
        if (proposal.status() == Proposal.Status.PENDING) {
          record(commit, caller, proposal, Step.Kind.APPROVE, comment);
        }
      });
    }
  }

  /** Its author may withdraw it. */
  public static boolean mayReject(Caller caller, Proposal proposal) {
    String namespace = proposal.job().namespace();
    return caller.can(Capability.APPROVE_PLAN, namespace)
        || (Person.of(caller).is(proposal.author())
            && (caller.can(Capability.SUBMIT_JOB, namespace)
                || caller.can(Capability.SCALE_JOB, namespace)));
  }

  public void reject(Caller caller, UUID id, String comment) {
    NameRules.checkText("comment", comment);
    Proposal proposal = store.get(id).value();
    if (!mayReject(caller, proposal)) {
      caller.require(Capability.APPROVE_PLAN, proposal.job().namespace());
    }
    commits.run(commit -> record(commit, caller, open(id), Step.Kind.REJECT, comment));
  }

  /**
   * Carries out the reviewed plan, or nothing. A management token may give a reason instead of an
   * approval.
   */
  public CommandResult apply(Caller caller, UUID id, String override) {
    NameRules.checkText("reason", override);
    boolean overrides = !override.isBlank();
    if (overrides) {
      caller.requireManagement();
    }
    Proposal proposal = holding(caller, id);
    Warrant warrant =
        commit -> {
          Proposal now = open(id);
          if (!overrides && now.status() != Proposal.Status.APPROVED) {
            throw conflict(
                now,
                "has not been approved. Someone other than its author must run `steppe proposal approve %s`."
                    .formatted(now.shortId()));
          }
          record(commit, caller, now, overrides ? Step.Kind.OVERRIDE : Step.Kind.APPLY, override);
        };
    JobCommand command =
        store.changeOf(id).orElseThrow(() -> conflict(proposal, "has just been closed.")).command();
    return commands.execute(
        caller,
        proposal.job(),
        new JobCommand.Warranted(command, warrant),
        Preconditions.asPlanned(proposal.digest()));
  }

  private Stored<Proposal> add(
      Commit commit, Caller caller, Proposal proposal, PlanResponse plan, ProposedChange change) {
    namespaces.require(proposal.job().namespace());
    List<Proposal> open = store.openOf(proposal.job()).stream().map(Stored::value).toList();
    if (open.stream().filter(other -> other.jobModifyIndex() == proposal.jobModifyIndex()).count()
        >= MOST_OPEN) {
      throw Refusal.invalid(
          "The job has %d proposals that could still be applied. Reject one first."
              .formatted(MOST_OPEN));
    }
    store.add(commit, proposal, plan, change);
    tell(commit, caller, proposal);
    return store.get(proposal.id());
  }

  /** The proposal, unless it is closed or stale. */
  private Proposal holding(Caller caller, UUID id) {
    Review review = reviews.of(caller, id);
    if (!review.stale().isEmpty()) {
      throw conflict(
          review.stored().value(),
          "is stale. %s%s Propose the change again."
              .formatted(review.stale(), review.whoChangedIt()));
    }
    return open(id);
  }

  private Proposal open(UUID id) {
    Proposal proposal = store.get(id).value();
    if (!proposal.isOpen()) {
      throw conflict(
          proposal,
          "was %s by %s."
              .formatted(WireNames.of(proposal.status()), proposal.steps().getLast().by().name()));
    }
    return proposal;
  }

  private void record(
      Commit commit, Caller caller, Proposal before, Step.Kind kind, String comment) {
    Proposal after = before.after(new Step(kind, Person.of(caller), comment, commit.now()));
    store.update(commit, after);
    tell(commit, caller, after);
  }

  /** The entry names everyone who has had a part, so that it outlasts the proposal. */
  private void tell(Commit commit, Caller caller, Proposal proposal) {
    Step last = proposal.steps().getLast();
    String earlier =
        proposal.steps().subList(0, proposal.steps().size() - 1).stream()
            .map(step -> ", %s by %s".formatted(step.kind().pastTense(), step.by().name()))
            .collect(Collectors.joining());
    String detail =
        "Proposal %s to %s%s%s"
            .formatted(
                proposal.shortId(),
                proposal.action(),
                earlier,
                last.comment().isEmpty() ? "" : ": " + last.comment());
    audit.record(
        commit,
        caller,
        new AuditEvent(
            AuditEvent.Kind.JOB,
            WireNames.of(last.kind()),
            proposal.job().namespace(),
            proposal.job().id(),
            SecretMasking.scrub(detail)));
    String text =
        "%s %s proposal %s, to %s, for job \"%s\"%s"
            .formatted(
                last.by().name(),
                last.kind() == Step.Kind.PROPOSE ? "made" : last.kind().pastTense(),
                proposal.shortId(),
                proposal.action(),
                proposal.job().id(),
                last.comment().isEmpty() ? "." : ": " + last.comment());
    outbox.add(
        commit,
        new Notification(
            Notification.Kind.PROPOSAL,
            proposal.job().namespace(),
            proposal.job().id(),
            proposal.id() + " " + last.kind(),
            SecretMasking.scrub(text),
            "/ui/proposals/" + proposal.id()));
  }

  private static Refusal conflict(Proposal proposal, String why) {
    return new Refusal(Refusal.Kind.CONFLICT, "Proposal %s %s".formatted(proposal.shortId(), why));
  }
}
