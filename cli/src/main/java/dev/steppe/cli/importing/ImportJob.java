package dev.steppe.cli.importing;

import dev.steppe.cli.client.GoDuration;
import dev.steppe.cli.importing.ImportItem.State;
import dev.steppe.client.ClientException;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.validate.Admission;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "job",
    description = "Hand one job over: start it here and, once it is healthy, stop it in Nomad.")
final class ImportJob extends FromNomadCommand {
  @Parameters(paramLabel = "JOB", description = "The job's whole ID.")
  String id = "";

  @Option(
      names = "-stop-first",
      description = "It must not run twice: stop it in Nomad first, and start it there on failure.")
  boolean stopFirst;

  @Option(
      names = "-settle",
      paramLabel = "DURATION",
      converter = GoDuration.class,
      description = "How long it must stay healthy here, so that proxies find it. Default: 20s.")
  Duration settle = Duration.ofSeconds(20);

  @Option(
      names = "-timeout",
      paramLabel = "DURATION",
      converter = GoDuration.class,
      description = "How long to wait at each step. Default: 15m.")
  Duration timeout = Duration.ofMinutes(15);

  @Option(names = "-overwrite", description = "If Steppe's job differs, run Nomad's.")
  boolean overwrite;

  @Option(names = "-keep", description = "If Steppe's job differs, run Steppe's.")
  boolean keep;

  @Override
  protected int run(NomadCluster nomad) throws InterruptedException {
    if (overwrite && keep) {
      throw usage("Give -overwrite or -keep, not both");
    }
    if (api.namespace().equals("*")) {
      throw usage("Name the job's own namespace");
    }
    api = api.in(api.namespace().isEmpty() ? Job.DEFAULT_NAMESPACE : api.namespace());
    JobCopy copy = JobCopy.read(api, id).orElse(null);
    HandOverMark mark = copy == null ? null : HandOverMark.in(copy.source()).orElse(null);
    boolean runsHere = copy != null && !copy.stopped();
    var side = new NomadSide(nomad, api.namespace(), id);
    var handOver = new HandOver(side, api, screen, settle, timeout);

    if (copy != null
        && mark != null
        && (side.isStopped() || (runsHere && side.version() == mark.version()))) {
      screen.line("Going on with the hand-over of \"%s\".".formatted(id));
      return handOver.run(
          copy.job(), copy.source(), copy.index(), mark.version(), stopFirst || mark.stopsFirst());
    }
    if (side.isStopped()) {
      if (!runsHere) {
        throw new ClientException(
            "Nomad runs no job \"%s\" in namespace %s, so there is nothing to hand over."
                .formatted(id, api.namespace()));
      }
      screen.line("Job \"%s\" has been handed over already.".formatted(id));
      return 0;
    }
    NomadJob there = NomadJob.read(nomad, api.namespace(), id).orElseThrow();
    side.requireSettled(there.job());
    boolean startedByOthers = runsHere && mark == null;
    JobCopy kept = kept(there, copy, startedByOthers);
    Job job = kept == null ? there.job() : kept.job();
    Admission.check(job).throwIfInvalid();
    requireVariables(nomad);
    HandOverRules.cautions(there.job()).forEach(screen::warn);
    if (startedByOthers) {
      return handOver.finishFor(job, there.version());
    }
    if (!runsHere) {
      requireRoom(job);
    }
    Optional<String> why = HandOverRules.whyAlone(job, nomad, api);
    why.ifPresent(it -> screen.line("It stops in Nomad first: ", it, "."));
    return handOver.run(
        job,
        kept == null ? there.source() : kept.source(),
        copy == null ? 0 : copy.index(),
        there.version(),
        stopFirst || why.isPresent() || (mark != null && mark.stopsFirst()));
  }

  /** Steppe's job, if that is the one to run and not Nomad's. */
  private @Nullable JobCopy kept(NomadJob there, @Nullable JobCopy copy, boolean startedByOthers) {
    State state = copy == null ? State.NEW : NomadJobs.standing(there, copy);
    if (copy == null || keep) {
      return copy;
    }
    if (startedByOthers ? state != State.SAME : state == State.DIFFERS && !overwrite) {
      throw new ClientException(
          "Steppe's job \"%s\" differs from Nomad's in %s. Nothing was changed. Give -keep to run Steppe's, or %s-overwrite to run Nomad's."
              .formatted(
                  id,
                  String.join(", ", there.differences(copy.job())),
                  startedByOthers ? "stop it here and give " : ""));
    }
    return null;
  }

  /** Without them a task would wait, or worse, start with nothing in their place. */
  private void requireVariables(NomadCluster nomad) {
    String own = "nomad/jobs/" + id;
    Predicate<String> read =
        path -> path.equals("nomad/jobs") || (path + "/").startsWith(own + "/");
    for (ImportItem variable : new NomadObjects(nomad, api).variables(api.namespace(), read)) {
      if (variable.state() == State.NEW) {
        throw new ClientException(
            "Steppe lacks the variable %s. Nothing was changed. Run `steppe import -apply` first."
                .formatted(variable.name()));
      }
      if (variable.state() == State.DIFFERS || variable.state() == State.REFUSED) {
        screen.warn(
            "The variable %s %s Nomad's."
                .formatted(
                    variable.name(),
                    variable.state() == State.DIFFERS
                        ? "differs from"
                        : "cannot be compared with"));
      }
    }
  }

  private void requireRoom(Job job) {
    List<String> shortfalls = FitReport.shortfalls(api, List.of(job));
    if (!shortfalls.isEmpty()) {
      throw new ClientException(String.join("\n", shortfalls) + "\nNothing was changed.");
    }
  }
}
