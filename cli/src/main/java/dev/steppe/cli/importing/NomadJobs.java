package dev.steppe.cli.importing;

import static dev.steppe.cli.importing.NomadCluster.path;

import dev.steppe.cli.importing.ImportItem.Label;
import dev.steppe.cli.importing.ImportItem.State;
import dev.steppe.client.SteppeClient;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.validate.Admission;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Compares Nomad's jobs with Steppe's, and keeps those that have yet to move. */
final class NomadJobs {
  private final NomadCluster nomad;
  private final SteppeClient api;
  private final List<Job> toMove = new ArrayList<>();

  NomadJobs(NomadCluster nomad, SteppeClient api) {
    this.nomad = nomad;
    this.api = api;
  }

  List<Job> toMove() {
    return toMove;
  }

  /** What periodic and parameterized jobs have launched stays in Nomad, and ends there. */
  List<ImportItem> examine(String namespace) {
    List<JsonNode> listed =
        nomad.list(path("jobs?namespace=%s", namespace)).stream()
            .filter(stub -> stub.path("ParentID").asString("").isEmpty())
            .toList();
    return NomadObjects.each("job", listed, "ID", this::examine);
  }

  private ImportItem examine(Label label, JsonNode stub) {
    SteppeClient here = api.in(label.namespace());
    JobCopy copy = JobCopy.read(here, label.name()).orElse(null);
    if (copy != null && HandOverMark.in(copy.source()).isPresent()) {
      return label.is(
          State.SKIPPED,
          "Its hand-over is unfinished. Run `steppe import job -from ADDR JOB` again.");
    }
    boolean stoppedThere = stub.path("Stop").asBoolean();
    if (copy != null && !copy.stopped()) {
      return label.is(
          State.SKIPPED, stoppedThere ? "It has moved." : "It runs here, and in Nomad too.");
    }
    NomadJob there = NomadJob.read(nomad, label.namespace(), label.name()).orElse(null);
    if (there == null) {
      return label.is(State.SKIPPED, "Nomad no longer has it.");
    }
    Admission.check(there.job()).throwIfInvalid();
    List<String> notes = new ArrayList<>(there.notes());
    if (stoppedThere) {
      notes.add("It is stopped in Nomad.");
    } else if (there.job().type().runsToCompletion()
        && !there.job().isParent()
        && stub.path("Status").asString().equals("dead")) {
      notes.add("It has finished, so there is nothing to hand over.");
    } else {
      toMove.add(there.job());
      HandOverRules.whyAlone(there.job(), nomad, here)
          .ifPresent(why -> notes.add("It will stop in Nomad first: " + why + "."));
      notes.addAll(HandOverRules.cautions(there.job()));
    }
    State state = copy == null ? State.NEW : standing(there, copy);
    if (copy != null && state == State.DIFFERS) {
      notes.addFirst(ImportItem.notTheSame(there.differences(copy.job())));
    }
    // With the index, a job that somebody starts meanwhile is not stopped.
    var stopped =
        NomadJob.request(there.job(), true, there.source(), copy == null ? 0 : copy.index());
    return label.is(state, () -> here.jobs().register(stopped)).noting(notes);
  }

  static State standing(NomadJob there, JobCopy copy) {
    if (there.differences(copy.job()).isEmpty()) {
      return State.SAME;
    }
    return there.hasBeen(copy.job()) ? State.OUTDATED : State.DIFFERS;
  }
}
