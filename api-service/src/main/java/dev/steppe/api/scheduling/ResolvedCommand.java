package dev.steppe.api.scheduling;

import dev.steppe.core.schedule.Command;
import dev.steppe.core.schedule.Outcome;
import java.util.List;
import java.util.stream.Stream;

/** A command as the scheduler takes it, and what its commit must do besides. */
record ResolvedCommand(Command command, List<Decision.Extra> extras) {
  ResolvedCommand(Command command, Decision.Extra... extras) {
    this(command, List.of(extras));
  }

  ResolvedCommand with(Decision.Extra extra) {
    return new ResolvedCommand(command, Stream.concat(extras.stream(), Stream.of(extra)).toList());
  }

  Decision decided(Outcome outcome) {
    return Decision.requested(outcome, command, extras);
  }
}
