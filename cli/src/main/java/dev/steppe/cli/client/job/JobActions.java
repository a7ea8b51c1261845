package dev.steppe.cli.client.job;

import dev.steppe.cli.client.ClientCommand;
import dev.steppe.cli.client.rollout.FollowFlags;
import dev.steppe.cli.client.rollout.PromoteFlags;
import dev.steppe.client.JobHeader;
import dev.steppe.wire.job.EvaluateRequest;
import dev.steppe.wire.job.JobWriteResponse;
import dev.steppe.wire.job.RegisterRequest;
import dev.steppe.wire.job.RevertRequest;
import dev.steppe.wire.json.JobDocument;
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
    protected final int run() {
      String id = job.id(api);
      return follow.afterWrite(api, screen, id, write(id));
    }
  }

  @Command(name = "start", description = "Start a stopped job again.")
  static final class Start extends Write {
    @Override
    JobWriteResponse write(String id) {
      JobDocument stored = api.jobs().info(id).get();
      var started = new JobDocument(stored.json().asObject().put("Stop", false));
      long index = JobHeader.of(stored).jobModifyIndex();
      return api.jobs()
          .register(new RegisterRequest(started, null, true, index, false, false, 0, null));
    }
  }

  @Command(name = "revert", description = "Go back to an earlier version of a job.")
  static final class Revert extends Write {
    @Parameters(index = "1", paramLabel = "VERSION", description = "From `steppe job history`.")
    long version;

    @Override
    JobWriteResponse write(String id) {
      return api.jobs().revert(id, new RevertRequest(version, null, null));
    }
  }

  @Command(
      name = "redeploy",
      description =
          "Replace every instance of an unchanged job, gated on health. Retries a failed deployment.")
  static final class Redeploy extends Write {
    @Override
    JobWriteResponse write(String id) {
      return api.jobs().redeploy(id);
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
