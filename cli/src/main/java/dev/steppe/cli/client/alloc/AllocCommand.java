package dev.steppe.cli.client.alloc;

import dev.steppe.cli.client.ClientCommand;
import dev.steppe.cli.client.PrefixLookup;
import dev.steppe.cli.client.rollout.FollowFlags;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code steppe alloc}. */
@Command(
    name = "alloc",
    description = "Look into, restart or stop one instance.",
    subcommands = {
      AllocStatus.class,
      AllocLogs.class,
      AllocFs.class,
      AllocExec.class,
      AllocCommand.Restart.class,
      AllocCommand.Signal.class,
      AllocCommand.Stop.class
    })
public final class AllocCommand {

  @Command(name = "stop", description = "Stop an allocation, which is then replaced.")
  static final class Stop extends ClientCommand {
    @Parameters(paramLabel = "ALLOCATION", description = "Its ID, or the start of it.")
    String prefix = "";

    @Option(names = "-no-shutdown-delay", description = "Skip the shutdown delay.")
    boolean noShutdownDelay;

    @Mixin FollowFlags follow = new FollowFlags();

    @Override
    protected int run() {
      String id = PrefixLookup.allocation(api, prefix).id();
      var stopped = api.allocations().stop(id, noShutdownDelay);
      screen.line("Allocation %s is stopping.".formatted(screen.id(id)));
      return follow.follow(api, screen, stopped.evalId());
    }
  }

  @Command(name = "restart", description = "Restart an allocation's running tasks in place.")
  static final class Restart extends ClientCommand {
    @Mixin TaskFlags target = new TaskFlags();

    @Option(names = "-all-tasks", description = "Also run again the tasks that have finished.")
    boolean allTasks;

    @Override
    protected int run() {
      String id = PrefixLookup.allocation(api, target.allocation).id();
      api.allocations().restart(id, target.task(), allTasks);
      screen.line("Allocation %s has restarted.".formatted(screen.id(id)));
      return 0;
    }
  }

  @Command(name = "signal", description = "Send a signal to an allocation's tasks.")
  static final class Signal extends ClientCommand {
    @Mixin TaskFlags target = new TaskFlags();

    @Option(names = "-s", paramLabel = "SIGNAL", description = "Default: SIGKILL.")
    String signal = "SIGKILL";

    @Override
    protected int run() {
      String id = PrefixLookup.allocation(api, target.allocation).id();
      api.allocations().signal(id, target.task(), signal);
      screen.line("Sent %s to allocation %s.".formatted(signal, screen.id(id)));
      return 0;
    }
  }
}
