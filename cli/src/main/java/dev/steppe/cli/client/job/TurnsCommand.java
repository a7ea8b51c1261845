package dev.steppe.cli.client.job;

import dev.steppe.cli.client.ClientCommand;
import dev.steppe.client.ClientException;
import dev.steppe.wire.job.TurnsView;
import dev.steppe.wire.plan.OperationPlanRequest;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** An operation on a job whose instances take turns: it can be planned, followed and called off. */
abstract class TurnsCommand extends ClientCommand {
  @Mixin JobArgument job = new JobArgument();
  @Mixin PlanFlag plan = new PlanFlag();

  @Option(names = "-detach", description = "Return at once. The servers carry on in any case.")
  boolean detach;

  @Option(names = "-cancel", description = "Call off the turns that have not begun.")
  boolean cancel;

  abstract OperationPlanRequest planRequest(String id);

  /** Asks for the turns, and gives what to say once they are over. Empty if there are none. */
  abstract Optional<String> begin(String id);

  /** The kind of reason that its turns have. */
  abstract String reason();

  @Override
  protected final int run() {
    boolean onlyPlan = plan.isGiven("-cancel", cancel);
    String id = job.id(api);
    if (onlyPlan) {
      return plan.format.print(screen, id, api.jobs().plan(id, planRequest(id)));
    }
    if (cancel) {
      return cancel(id);
    }
    Optional<String> done = begin(id);
    if (done.isPresent() && !detach) {
      follow(id);
      screen.line(done.get());
    }
    return 0;
  }

  private int cancel(String id) {
    boolean underWay = api.jobs().turns(id).get().requested() > 0;
    api.jobs().cancelTurns(id);
    screen.line(
        (underWay
                ? "Called off the rest. An instance of job \"%s\" that is in its turn finishes it."
                : "Job \"%s\" has no restart or rebalance to call off.")
            .formatted(id));
    return 0;
  }

  private void follow(String id) {
    String calledOff = api.jobs().turns(id).until(this::isOver).calledOff();
    // A stop leaves no instance that waits, and so looks like the end.
    if (api.jobs().info(id).get().json().path("Stop").asBoolean()) {
      calledOff = "the job was stopped";
    }
    if (!calledOff.isEmpty()) {
      throw new ClientException(
          "The rest were left alone, as %s. See `%s`."
              .formatted(calledOff, screen.command(api.namespace(), "job status", id)));
    }
  }

  private boolean isOver(TurnsView turns) {
    List<TurnsView.TurnView> own =
        turns.underWay().stream()
            .filter(turn -> turn.reason().kind().equals(reason()) && !turn.unhealthy())
            .toList();
    Stream<String> waits =
        turns.waiting().stream()
            .filter(TurnsView.TurnWaitView::stalled)
            .map(TurnsView.TurnWaitView::description);
    screen.progress(
        Stream.concat(
                own.stream()
                    .map(turn ->
                        "%s (%s) has its turn.".formatted(screen.id(turn.allocId()), turn.name())),
                waits)
            .map(line -> List.<Object>of("  " + line))
            .toList());
    return !turns.calledOff().isEmpty() || (turns.requested() == 0 && own.isEmpty());
  }
}
