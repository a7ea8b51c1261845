package dev.steppe.cli.client.plan;

import dev.steppe.cli.client.ClientCommand;
import dev.steppe.cli.client.PrefixLookup;
import dev.steppe.cli.client.ReadCommand;
import dev.steppe.cli.client.output.KeyValues;
import dev.steppe.cli.client.output.Phrases;
import dev.steppe.cli.client.output.Span;
import dev.steppe.cli.client.output.Table;
import dev.steppe.cli.client.rollout.FollowFlags;
import dev.steppe.client.ClientException;
import dev.steppe.client.SteppeClient;
import dev.steppe.wire.event.AuditEntryView;
import dev.steppe.wire.job.JobWriteResponse;
import dev.steppe.wire.proposal.ProposalView;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code steppe proposal}. */
@Command(
    name = "proposal",
    description = "Review, approve and apply proposed changes.",
    subcommands = {
      ProposalCommand.Listing.class,
      ProposalCommand.Show.class,
      ProposalCommand.Approve.class,
      ProposalCommand.Reject.class,
      ProposalCommand.Apply.class
    })
public final class ProposalCommand {
  static final class Chosen {
    @Parameters(paramLabel = "PROPOSAL", description = "Its ID, or the start of it.")
    String prefix = "";

    ProposalView find(SteppeClient api) {
      return PrefixLookup.find(
          "proposal", prefix, api.in("*").proposals().list(false), ProposalView::id);
    }
  }

  @Command(name = "list", description = "List the open proposals, newest first.")
  static final class Listing extends ReadCommand {
    @Option(names = "-all", description = "Also those that were applied or rejected.")
    boolean all;

    @Override
    protected int run() {
      return show(
          api.proposals().list(!all),
          found ->
              Table.of(found)
                  .column("ID", one -> screen.id(one.id()))
                  .column("Namespace", ProposalView::namespace)
                  .column("Job", ProposalView::jobId)
                  .column("Action", ProposalView::action)
                  .column("Status", ProposalView::status)
                  .column("Author", ProposalView::author)
                  .column("Message", ProposalView::message)
                  .print(screen, all ? "No proposals." : "No open proposals."));
    }
  }

  @Command(name = "show", description = "Show a proposal's plan, and whether it still holds.")
  static final class Show extends ReadCommand {
    @Mixin Chosen proposal = new Chosen();

    @Option(names = "-hcl", description = "Print the whole proposed job instead, with its secrets.")
    boolean hcl;

    @Override
    protected int run() {
      String id = proposal.find(api).id();
      return hcl
          ? show(api.proposals().job(id), this::print)
          : show(api.proposals().info(id), this::print);
    }

    private void print(ProposalView.ProposedJob job) {
      if (job.hcl().isEmpty()) {
        throw new ClientException("Only an open proposal of a job file has a job to show.");
      }
      screen.document(job.hcl());
    }

    private void print(ProposalView one) {
      ProposalView.ProposalReview review = Objects.requireNonNull(one.review());
      new KeyValues()
          .add("ID", screen.id(one.id()))
          .add("Namespace", one.namespace())
          .add("Job", one.jobId())
          .add("Action", one.action())
          .add("Status", one.status())
          .add("Link", api.proposals().link(one.id()))
          .print(screen);
      screen.heading("Steps");
      Table.of(one.steps())
          .column("Time", step -> Phrases.time(step.time()))
          .column("Step", ProposalView.ProposalStep::kind)
          .column("By", ProposalView.ProposalStep::actor)
          .column("Comment", ProposalView.ProposalStep::comment)
          .print(screen, "");
      if (!review.stale().isEmpty()) {
        screen.heading("Why it is stale");
        screen.line(Span.notable(review.stale()));
        for (AuditEntryView entry : review.changedSince()) {
          screen.line(
              "%s  %s by %s: %s"
                  .formatted(
                      Phrases.time(entry.time()), entry.action(), entry.actor(), entry.detail()));
          entry
              .changes()
              .forEach(change ->
                  screen.line(
                      "  %s: \"%s\" => \"%s\""
                          .formatted(change.path(), change.before(), change.after())));
        }
      }
      screen.heading("The plan, as it was proposed");
      PlanReport.of(one.jobId(), review.plan(), screen.verbose()).print(screen);
    }
  }

  @Command(name = "approve", description = "Approve another's proposal.")
  static final class Approve extends ClientCommand {
    @Mixin Chosen proposal = new Chosen();

    @Option(
        names = {"-message", "-m"},
        paramLabel = "TEXT",
        description = "A comment, in one line.")
    String comment = "";

    @Override
    protected int run() {
      String id = proposal.find(api).id();
      api.proposals().approve(id, comment);
      screen.line(
          "Approved. To carry it out: ",
          screen.command(api.namespace(), "proposal apply", screen.id(id)));
      return 0;
    }
  }

  @Command(name = "reject", description = "Reject a proposal, or withdraw your own.")
  static final class Reject extends ClientCommand {
    @Mixin Chosen proposal = new Chosen();

    @Option(
        names = {"-message", "-m"},
        paramLabel = "TEXT",
        description = "Why, in one line.")
    String comment = "";

    @Override
    protected int run() {
      String id = proposal.find(api).id();
      api.proposals().reject(id, comment);
      screen.line("Proposal %s is rejected.".formatted(screen.id(id)));
      return 0;
    }
  }

  @Command(
      name = "apply",
      description = "Carry out an approved proposal, or nothing if its plan no longer holds.")
  static final class Apply extends ClientCommand {
    @Mixin Chosen proposal = new Chosen();
    @Mixin FollowFlags follow = new FollowFlags();

    @Option(
        names = "-override",
        paramLabel = "REASON",
        description =
            "With a management token, do without approval. The audit trail keeps the reason.")
    String override = "";

    @Override
    protected int run() {
      ProposalView found = proposal.find(api);
      JobWriteResponse written = api.proposals().apply(found.id(), override);
      if (written.jobVersion() == null) {
        screen.line("Job \"%s\" is stopped and purged.".formatted(found.jobId()));
        return 0;
      }
      return follow.afterWrite(api.in(found.namespace()), screen, found.jobId(), written);
    }
  }
}
