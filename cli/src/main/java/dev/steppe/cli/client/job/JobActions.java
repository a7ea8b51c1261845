package dev.steppe.cli.client.job;

import dev.steppe.cli.client.ClientCommand;
import dev.steppe.cli.client.plan.ProposeCommand;
import dev.steppe.cli.client.rollout.FollowFlags;
import dev.steppe.cli.client.rollout.PromoteFlags;
import dev.steppe.client.ClientException;
import dev.steppe.client.JobHeader;
import dev.steppe.client.Response;
import dev.steppe.wire.job.EvaluateRequest;
import dev.steppe.wire.job.JobWriteResponse;
import dev.steppe.wire.job.RegisterRequest;
import dev.steppe.wire.job.RevertRequest;
import dev.steppe.wire.json.JobDocument;
import dev.steppe.wire.plan.OperationPlanRequest;
import dev.steppe.wire.plan.PlanResponse;
import dev.steppe.wire.proposal.ProposeRequest;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that make one request about a job, and follow what comes of it. */
final class JobActions {
  private JobActions() {}

  abstract static class Write extends ClientCommand {
    @Mixin JobArgument job = new JobArgument();
    @Mixin FollowFlags follow = new FollowFlags();

    abstract JobWriteResponse write(String id);

    @Override
    protected int run() {
      String id = job.id(api);
      return follow.afterWrite(api, screen, id, write(id));
    }
  }

  /** A write that makes a version, and so may need approval. */
  abstract static class Proposable extends Write {
    @Mixin ProposeFlag proposal = new ProposeFlag();

    /** Returns the exit code. */
    abstract int propose(String id);

    @Override
    protected int run() {
      return proposal.isGiven() ? propose(job.id(api)) : super.run();
    }
  }

  /** A write that the servers can plan. */
  abstract static class Plannable extends Proposable {
    @Mixin PlanFlag plan = new PlanFlag();

    abstract OperationPlanRequest operation(String id);

    /** The modify index that the job must have, if any. */
    @Nullable Long requiredIndex() {
      return null;
    }

    @Override
    final int propose(String id) {
      return proposal.propose(api, screen, id, operation(id), requiredIndex());
    }

    @Override
    protected final int run() {
      if (!plan.isGiven("-propose", proposal.isGiven())) {
        return super.run();
      }
      String id = job.id(api);
      Response<PlanResponse> answer = api.jobs().plan(id, operation(id));
      Long required = requiredIndex();
      long index = answer.value().jobModifyIndex();
      if (required != null && required != index) {
        throw new ClientException(
            "The job's modify index is %d, not %d.".formatted(index, required));
      }
      return plan.format.print(screen, id, answer);
    }
  }

  @Command(name = "start", description = "Start a stopped job again.")
  static final class Start extends Proposable {
    @Override
    JobWriteResponse write(String id) {
      return api.jobs().register(request(id));
    }

    @Override
    int propose(String id) {
      return ProposeCommand.propose(
          api,
          screen,
          id,
          ProposeRequest.of(Objects.requireNonNull(proposal.message), request(id)));
    }

    private RegisterRequest request(String id) {
      JobDocument stored = api.jobs().info(id).get();
      var started = new JobDocument(stored.json().asObject().put("Stop", false));
      long index = JobHeader.of(stored).jobModifyIndex();
      return new RegisterRequest(started, null, true, index, false, false, 0, null);
    }
  }

  @Command(name = "revert", description = "Go back to an earlier version of a job.")
  static final class Revert extends Plannable {
    @Parameters(
        index = "1",
        paramLabel = "VERSION",
        description = "A number or a tag, from `steppe job history JOB`.")
    String version = "";

    private long number(String id) {
      return version.matches("\\d{1,18}")
          ? Long.parseLong(version)
          : api.jobs().taggedVersion(id, version);
    }

    @Override
    JobWriteResponse write(String id) {
      return api.jobs().revert(id, new RevertRequest(number(id), null, null));
    }

    @Override
    OperationPlanRequest operation(String id) {
      return OperationPlanRequest.of(new OperationPlanRequest.RevertOperation(number(id)));
    }
  }

  @Command(
      name = "redeploy",
      description =
          "Replace every instance of an unchanged job, gated on health. Retries a failed deployment.")
  static final class Redeploy extends Plannable {
    @Override
    JobWriteResponse write(String id) {
      return api.jobs().redeploy(id);
    }

    @Override
    OperationPlanRequest operation(String id) {
      return OperationPlanRequest.of(new OperationPlanRequest.RedeployOperation());
    }
  }

  @Command(name = "eval", description = "Have the scheduler look at a job now.")
  static final class Eval extends Write {
    @Option(
        names = "-force-reschedule",
        description = "Replace failed allocations now, whatever the job's policy.")
    boolean forceReschedule;

    @Override
    JobWriteResponse write(String id) {
      return api.jobs()
          .evaluate(id, new EvaluateRequest(new EvaluateRequest.EvalOptions(forceReschedule)));
    }
  }

  @Command(name = "promote", description = "Promote the canaries of a job's deployment.")
  static final class Promote extends ClientCommand {
    @Mixin JobArgument job = new JobArgument();
    @Mixin PromoteFlags flags = new PromoteFlags();

    @Override
    protected int run() {
      return flags.promote(api, screen, JobLists.latestDeployment(api, job.id(api)));
    }
  }

  @Command(
      name = "periodic",
      description = "Launch a periodic job out of turn.",
      subcommands = Force.class)
  static final class Periodic {}

  @Command(name = "force", description = "Launch a periodic job now.")
  static final class Force extends ClientCommand {
    @Mixin JobArgument job = new JobArgument();
    @Mixin FollowFlags follow = new FollowFlags();

    @Override
    protected int run() {
      return follow.follow(api, screen, api.jobs().forcePeriodic(job.id(api)).evalId());
    }
  }
}
