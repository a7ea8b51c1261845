package dev.steppe.cli.importing;

import dev.steppe.cli.client.output.Screen;
import dev.steppe.cli.client.output.Span;
import dev.steppe.client.ApiException;
import dev.steppe.client.ClientException;
import dev.steppe.client.SteppeClient;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.Periodic;
import dev.steppe.jobspec.text.Durations;
import dev.steppe.wire.job.JobWriteResponse;
import dev.steppe.wire.job.Submission;
import dev.steppe.wire.plan.PlanRequest;
import dev.steppe.wire.plan.PlanResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * Moves one job. Each step first looks whether it has been done, so the whole can be run again
 * after an interruption anywhere.
 */
record HandOver(
    NomadSide there, SteppeClient api, Screen screen, Duration settle, Duration timeout) {
  private static final Duration POLL = Duration.ofMillis(500);
  private static final Duration MORE_TO_GO_BACK = Duration.ofMinutes(5);

  /**
   * Returns the exit code.
   *
   * @param index that of the job here when it was read, or 0
   * @param version Nomad's, which is not stopped once there is a newer one
   */
  int run(Job job, Submission source, long index, long version, boolean stopFirst)
      throws InterruptedException {
    Submission marked = new HandOverMark(version, stopFirst).on(source);
    boolean stopped = JobCopy.read(api, job.id()).map(JobCopy::stopped).orElse(true);
    // What Steppe would refuse, such as for a quota, it refuses now, while Nomad still serves.
    requireNoApproval(plan(job));
    JobWriteResponse written = api.jobs().register(NomadJob.request(job, stopped, marked, index));
    try {
      if (stopFirst) {
        stopThere(version);
        awaitAlone(job);
      }
      if (stopped) {
        written =
            api.jobs().register(NomadJob.request(job, false, marked, written.jobModifyIndex()));
        screen.line("Started \"%s\" on Steppe.".formatted(job.id()));
      }
      awaitHealth(job, Objects.requireNonNull(written.jobVersion()));
    } catch (ClientException failure) {
      screen.line(Span.bad("The hand-over failed. "), String.valueOf(failure.getMessage()));
      // Giving up on the way back would leave it running nowhere.
      return waitingLonger(MORE_TO_GO_BACK).goBack(job.id());
    }
    stopThere(version);
    unmark(job.id());
    return done(job);
  }

  /** For a job that somebody else has started here, and that is therefore never stopped here. */
  int finishFor(Job job, long version) throws InterruptedException {
    screen.line("Job \"%s\" runs on Steppe already.".formatted(job.id()));
    awaitHealth(job, api.jobs().info(job.id()).get().json().path("Version").asLong());
    stopThere(version);
    return done(job);
  }

  /** A plan only warns of this. */
  private static void requireNoApproval(PlanResponse plan) {
    if (plan.notices().stream().anyMatch(notice -> notice.kind().equals("needs-approval"))) {
      throw new ClientException(
          "The job's namespace requires approval, so this cannot start it. Nothing was changed. Turn approval off while the jobs move.");
    }
  }

  private void stopThere(long version) {
    if (there.isStopped()) {
      return;
    }
    if (there.version() != version) {
      throw new ClientException(
          "The job has changed in Nomad meanwhile, and was not stopped there. Run this again.");
    }
    there.stop();
    screen.line("Stopped \"%s\" in Nomad.".formatted(there.id()));
  }

  private void awaitAlone(Job job) throws InterruptedException {
    await(() -> "Nomad's instances to end", there::hasEnded);
    await(() -> "Nomad to detach its volumes", () -> there.hasReleasedVolumes(job));
    Periodic periodic = job.periodic();
    if ((periodic != null && periodic.prohibitOverlap())
        || (job.isParent() && HandOverRules.whyExclusive(job, there.nomad(), api).isPresent())) {
      await(() -> "the jobs that it launched in Nomad to end", there::launchesHaveEnded);
    }
    if (periodic != null) {
      // Where Steppe's clock is behind Nomad's, Nomad's last launch is still to come here.
      await(
          () -> "Steppe's clock to pass Nomad's last launch",
          () -> {
            Instant next = plan(job).nextPeriodicLaunch();
            return next == null || next.isAfter(there.lastLaunch());
          });
    }
  }

  private void awaitHealth(Job job, long version) throws InterruptedException {
    var watch = new HealthWatch(api, screen, job, version, settle);
    waitingLonger(settle).await(watch::awaited, watch::isSettled);
  }

  private HandOver waitingLonger(Duration more) {
    return new HandOver(there, api, screen, settle, timeout.plus(more));
  }

  /** Nomad starts it only once it has surely ended here. */
  private int goBack(String id) throws InterruptedException {
    try {
      JobCopy copy = JobCopy.read(api, id).orElse(null);
      if (copy != null && !copy.stopped()) {
        if (HandOverMark.in(copy.source()).isEmpty()) {
          throw new ClientException("Another version runs here now, and was left running.");
        }
        api.jobs().register(NomadJob.request(copy.job(), true, copy.source(), copy.index()));
        screen.line("Stopped \"%s\" on Steppe.".formatted(id));
      }
      await(
          () -> "Steppe's instances to end",
          () ->
              api.jobs().allocations(id).find().orElse(List.of()).stream()
                  .allMatch(each -> NomadSide.ENDED.contains(each.clientStatus())));
      if (there.isStopped()) {
        there.start();
        screen.line("Started \"%s\" in Nomad again.".formatted(id));
      } else {
        screen.line("Nomad still runs it.");
      }
      unmark(id);
      return 1;
    } catch (ClientException e) {
      throw new ClientException(
          "%s\nGoing back is unfinished. See where the job runs, and run this again."
              .formatted(e.getMessage()),
          e);
    }
  }

  private void unmark(String id) {
    JobCopy.read(api, id)
        .ifPresent(copy ->
            api.jobs()
                .register(
                    NomadJob.request(
                        copy.job(),
                        copy.stopped(),
                        HandOverMark.without(copy.source()),
                        copy.index())));
  }

  private int done(Job job) {
    screen.line(Span.good("Job \"%s\" has been handed over.".formatted(job.id())));
    return 0;
  }

  private PlanResponse plan(Job job) {
    var request =
        new PlanRequest(NomadJob.document(job, false), false, false, false, false, 0, null);
    return api.jobs().plan(job.id(), request).value();
  }

  /** A cluster that gives no answer for a while is waited for too. */
  private void await(Supplier<String> what, BooleanSupplier condition) throws InterruptedException {
    long began = System.nanoTime();
    while (true) {
      String awaited;
      try {
        if (condition.getAsBoolean()) {
          return;
        }
        awaited = what.get() + ".";
      } catch (ApiException e) {
        if (!e.isTransient()) {
          throw e;
        }
        awaited = "an answer. " + e.getMessage();
      }
      if (System.nanoTime() - began > timeout.toNanos()) {
        throw new ClientException("Waited %s for %s".formatted(Durations.format(timeout), awaited));
      }
      screen.progress(List.of(List.of("Waiting for " + awaited)));
      Thread.sleep(POLL);
    }
  }
}
