package dev.steppe.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steppe.cli.client.StatusCommand;
import dev.steppe.cli.client.access.AclCommand;
import dev.steppe.cli.client.access.AuditCommand;
import dev.steppe.cli.client.access.NamespaceCommand;
import dev.steppe.cli.client.alloc.AllocCommand;
import dev.steppe.cli.client.cluster.NodeCommand;
import dev.steppe.cli.client.cluster.ServiceCommand;
import dev.steppe.cli.client.cluster.SystemCommand;
import dev.steppe.cli.client.job.JobCommand;
import dev.steppe.cli.client.rollout.DeploymentCommand;
import dev.steppe.cli.client.rollout.EvalCommand;
import dev.steppe.cli.client.variable.VariableCommand;
import dev.steppe.cli.role.AgentCommand;
import dev.steppe.cli.role.DevCommand;
import dev.steppe.cli.role.ServerCommand;
import dev.steppe.cli.role.SyncCommand;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The entry point of the {@code steppe} command. */
@Command(
    name = "steppe",
    description = "Steppe runs services and batch jobs on your own machines.",
    synopsisSubcommandLabel = "COMMAND")
public final class Steppe {
  private record Subcommand(String name, Class<?> type) {
    /** The command with only the child that the second argument names, if it names one. */
    CommandLine narrowedTo(List<String> arguments) {
      for (Class<?> child : type.getAnnotation(Command.class).subcommands()) {
        if (arguments.size() > 1
            && child.getAnnotation(Command.class).name().equals(arguments.get(1))) {
          return new CommandLine(CommandSpec.create().name(name)).addSubcommand(child);
        }
      }
      return new CommandLine(type);
    }
  }

  /** In the order that help lists them. */
  private static final List<Subcommand> SUBCOMMANDS =
      List.of(
          new Subcommand("dev", DevCommand.class),
          new Subcommand("status", StatusCommand.class),
          new Subcommand("job", JobCommand.class),
          new Subcommand("deployment", DeploymentCommand.class),
          new Subcommand("alloc", AllocCommand.class),
          new Subcommand("node", NodeCommand.class),
          new Subcommand("service", ServiceCommand.class),
          new Subcommand("var", VariableCommand.class),
          new Subcommand("eval", EvalCommand.class),
          new Subcommand("namespace", NamespaceCommand.class),
          new Subcommand("acl", AclCommand.class),
          new Subcommand("audit", AuditCommand.class),
          new Subcommand("system", SystemCommand.class),
          new Subcommand("server", ServerCommand.class),
          new Subcommand("agent", AgentCommand.class),
          new Subcommand("consul-sync", SyncCommand.class),
          new Subcommand("completion", CompletionCommand.class),
          new Subcommand("version", VersionCommand.class));

  @Option(
      names = {"-h", "-help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  private Steppe() {}

  public static void main(String[] args) {
    // JDK 25 works out huge powers of 5 as it loads BigDecimal, which another core can do
    // meanwhile.
    Thread.ofPlatform()
        .daemon()
        .start(() -> {
          var _ = BigDecimal.valueOf(0);
        });
    // Picocli would search every jar for Groovy, and load converters for types that no flag has.
    System.setProperty("picocli.disable.closures", "true");
    System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
    var out = new PrintWriter(System.out, true, UTF_8);
    var err = new PrintWriter(System.err, true, UTF_8);
    System.exit(execute(out, err, args));
  }

  /** Runs one command and returns its exit code. */
  public static int execute(PrintWriter out, PrintWriter err, String... args) {
    List<String> arguments = withoutAliases(List.of(args));
    CommandLine steppe =
        withSubcommandsFor(arguments)
            .setOut(out)
            .setErr(err)
            .setPosixClusteredShortOptionsAllowed(false)
            .setOverwrittenOptionsAllowed(true)
            .setExpandAtFiles(false)
            .setInterpolateVariables(false)
            .setParameterExceptionHandler(ErrorReport::usageError)
            .setExecutionExceptionHandler(ErrorReport::failure);
    try {
      return steppe.execute(Flags.withOneDash(steppe.getCommandSpec(), arguments));
    } finally {
      out.flush();
      err.flush();
    }
  }

  static CommandLine withAllSubcommands() {
    return withSubcommandsFor(List.of("-help"));
  }

  private static List<String> withoutAliases(List<String> arguments) {
    if (arguments.isEmpty() || arguments.equals(List.of("help"))) {
      return List.of("-help");
    }
    return arguments.getFirst().matches("-v|--?version") ? List.of("version") : arguments;
  }

  /** Reading a command's annotations is most of a short run's time, so read only what is used. */
  private static CommandLine withSubcommandsFor(List<String> arguments) {
    var steppe = new CommandLine(new Steppe());
    for (Subcommand command : SUBCOMMANDS) {
      if (command.name().equals(arguments.getFirst())) {
        return steppe.addSubcommand(command.name(), command.narrowedTo(arguments));
      }
    }
    SUBCOMMANDS.forEach(command -> steppe.addSubcommand(command.name(), command.type()));
    return steppe;
  }
}
