package dev.steppe.api.proposal;

import dev.steppe.api.audit.AuditEntry;
import dev.steppe.api.job.CheckedJob;
import dev.steppe.api.job.CommandResult;
import dev.steppe.api.job.JobCommand;
import dev.steppe.api.job.JobSource;
import dev.steppe.api.job.JobWriteResponses;
import dev.steppe.api.job.Preconditions;
import dev.steppe.api.namespace.Namespaces;
import dev.steppe.api.plan.Operations;
import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.auth.In;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.overload.ActiveRequest;
import dev.steppe.api.platform.web.BlockingReads;
import dev.steppe.api.platform.web.ListQuery;
import dev.steppe.api.platform.web.NamespaceScope;
import dev.steppe.api.platform.web.ReadQuery;
import dev.steppe.api.platform.web.RequestFields;
import dev.steppe.api.platform.web.WriteMapping;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.wire.job.JobWriteResponse;
import dev.steppe.wire.json.WireNames;
import dev.steppe.wire.plan.OperationPlanRequest;
import dev.steppe.wire.proposal.ProposalView;
import dev.steppe.wire.proposal.ProposalView.ApplyProposalRequest;
import dev.steppe.wire.proposal.ProposalView.ProposalVerdict;
import dev.steppe.wire.proposal.ProposalView.ProposeResponse;
import dev.steppe.wire.proposal.ProposalView.ProposedJob;
import dev.steppe.wire.proposal.ProposeRequest;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Plans")
class ProposalController {
  private final Proposals proposals;
  private final Reviews reviews;
  private final ProposalStore store;
  private final BlockingReads reads;
  private final Namespaces namespaces;

  ProposalController(
      Proposals proposals,
      Reviews reviews,
      ProposalStore store,
      BlockingReads reads,
      Namespaces namespaces) {
    this.namespaces = namespaces;
    this.proposals = proposals;
    this.reviews = reviews;
    this.store = store;
    this.reads = reads;
  }

  @Operation(summary = "Store the plan of a change, for someone else to approve")
  @Allow(
      with = {Capability.SUBMIT_JOB, Capability.SCALE_JOB},
      in = In.BODY)
  @WriteMapping("/v1/steppe/proposals")
  ProposeResponse propose(
      @RequestBody ProposeRequest request, NamespaceScope scope, Caller caller) {
    ActiveRequest.beginPlanning();
    if (Stream.of(
                request.job(),
                request.scale(),
                request.stop(),
                request.revert(),
                request.redeploy())
            .filter(Objects::nonNull)
            .count()
        != 1) {
      throw Refusal.invalid(
          "The request needs exactly one of Job, Scale, Stop, Revert and Redeploy.");
    }
    JobKey key;
    JobCommand command;
    if (request.job() == null) {
      key = scope.job(RequestFields.required(request.jobId(), "JobID"));
      command =
          Operations.command(
              new OperationPlanRequest(
                  request.scale(),
                  request.stop(),
                  request.revert(),
                  request.redeploy(),
                  null,
                  null,
                  null));
    } else {
      CheckedJob job = CheckedJob.of(request.job(), scope, namespaces);
      key =
          (RequestFields.text(request.jobId()).isEmpty()
                  ? job
                  : job.named(RequestFields.text(request.jobId())))
              .key();
      command =
          new JobCommand.Submit(
              job.command(request.preserveCounts(), request.preserveResources()),
              JobSource.of(request.submission()));
    }
    Optional<Review> made =
        proposals.propose(
            caller,
            key,
            command,
            new Preconditions(request.jobModifyIndex(), null, null)
                .withDigest(request.planDigest()),
            RequestFields.text(request.message()));
    return new ProposeResponse(made.isEmpty(), made.map(ProposalController::view).orElse(null));
  }

  @Operation(summary = "List proposals, without their plans")
  @Allow(with = Capability.READ_JOB, in = In.LISTED)
  @GetMapping("/v1/steppe/proposals")
  ResponseEntity<Iterable<ProposalView>> listProposals(
      @Parameter(description = "Only those that are neither applied nor rejected.")
          @RequestParam(defaultValue = "false")
          boolean open,
      ListQuery query,
      Caller caller) {
    long index = reads.await(query.read(), ProposalStore.TOPIC);
    return query.stream(
        index,
        store
            .list(query.read().scope().listed(), query.prefix(), open, query.start())
            .filter(stored -> caller.can(Capability.READ_JOB, stored.value().job().namespace()))
            .map(stored -> view(stored, reviews.quickStatus(stored.value()), null)),
        view -> ListQuery.creationOrder(view.createIndex(), view.id()));
  }

  @Operation(summary = "Read a proposal with its plan, and whether that still holds")
  @Allow(with = Capability.READ_JOB, in = In.PROPOSAL)
  @GetMapping("/v1/steppe/proposal/{id}")
  ResponseEntity<ProposalView> getProposal(@PathVariable UUID id, ReadQuery query, Caller caller) {
    return reads.answer(query, ProposalStore.TOPIC, () -> view(reviews.of(caller, id)));
  }

  @Operation(
      summary = "Read the whole job of an open proposal, with the secrets that its plan masks")
  @Allow(with = Capability.READ_JOB, in = In.PROPOSAL)
  @GetMapping("/v1/steppe/proposal/{id}/job")
  ProposedJob getProposedJob(@PathVariable UUID id, Caller caller) {
    return new ProposedJob(reviews.hclOf(caller, id));
  }

  @Operation(summary = "Approve another's proposal")
  @Allow(with = Capability.APPROVE_PLAN, in = In.PROPOSAL)
  @WriteMapping("/v1/steppe/proposal/{id}/approve")
  ProposalView approveProposal(
      @PathVariable UUID id,
      @RequestBody(required = false) @Nullable ProposalVerdict verdict,
      Caller caller) {
    proposals.approve(caller, id, verdict == null ? "" : RequestFields.text(verdict.comment()));
    return brief(id);
  }

  @Operation(summary = "Reject a proposal, or withdraw one's own")
  @Allow(
      with = {Capability.APPROVE_PLAN, Capability.SUBMIT_JOB, Capability.SCALE_JOB},
      in = In.PROPOSAL)
  @WriteMapping("/v1/steppe/proposal/{id}/reject")
  ProposalView rejectProposal(
      @PathVariable UUID id,
      @RequestBody(required = false) @Nullable ProposalVerdict verdict,
      Caller caller) {
    proposals.reject(caller, id, verdict == null ? "" : RequestFields.text(verdict.comment()));
    return brief(id);
  }

  @Operation(summary = "Carry out an approved proposal's plan, or nothing")
  @Allow(
      with = {Capability.SUBMIT_JOB, Capability.SCALE_JOB},
      in = In.PROPOSAL)
  @WriteMapping("/v1/steppe/proposal/{id}/apply")
  ResponseEntity<JobWriteResponse> applyProposal(
      @PathVariable UUID id,
      @RequestBody(required = false) @Nullable ApplyProposalRequest request,
      Caller caller) {
    boolean purges =
        store.changeOf(id).orElse(null) instanceof ProposedChange.Stop stop && stop.purge();
    CommandResult result =
        proposals.apply(caller, id, request == null ? "" : RequestFields.text(request.override()));
    return purges
        ? JobWriteResponses.purged(result)
        : JobWriteResponses.registered(result, List.of());
  }

  private ProposalView brief(UUID id) {
    Stored<Proposal> stored = store.get(id);
    return view(stored, stored.value().status(), null);
  }

  private static ProposalView view(Review review) {
    return view(
        review.stored(),
        review.status(),
        new ProposalView.ProposalReview(
            review.proposed(),
            review.stale(),
            review.changedSince().stream().map(AuditEntry::view).toList()));
  }

  private static ProposalView view(
      Stored<Proposal> stored,
      Proposal.Status status,
      ProposalView.@Nullable ProposalReview review) {
    Proposal proposal = stored.value();
    return new ProposalView(
        proposal.id().toString(),
        proposal.job().namespace(),
        proposal.job().id(),
        proposal.action(),
        WireNames.of(status),
        proposal.author().name(),
        proposal.message(),
        proposal.steps().stream()
            .map(step ->
                new ProposalView.ProposalStep(
                    WireNames.of(step.kind()), step.by().name(), step.comment(), step.at()))
            .toList(),
        review,
        stored.createIndex(),
        stored.modifyIndex());
  }
}
