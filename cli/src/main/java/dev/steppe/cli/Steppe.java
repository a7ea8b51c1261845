package dev.steppe.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steppe.cli.client.access.AclCommand;
import dev.steppe.cli.client.access.AuditCommand;
import dev.steppe.cli.client.access.LoginCommand;
import dev.steppe.cli.client.access.NamespaceCommand;
import dev.steppe.cli.client.access.QuotaCommand;
import dev.steppe.cli.client.access.UiCommand;
import dev.steppe.cli.client.access.WebhookCommand;
import dev.steppe.cli.client.alloc.AllocCommand;
import dev.steppe.cli.client.cluster.DoctorCommand;
import dev.steppe.cli.client.cluster.MonitorCommand;
import dev.steppe.cli.client.cluster.NodeCommand;
import dev.steppe.cli.client.cluster.OperatorCommand;
import dev.steppe.cli.client.cluster.ServiceCommand;
import dev.steppe.cli.client.cluster.StatusCommand;
import dev.steppe.cli.client.cluster.SystemCommand;
import dev.steppe.cli.client.job.JobCommandGroup;
import dev.steppe.cli.client.job.ScalingCommand;
import dev.steppe.cli.client.plan.ProposalCommand;
import dev.steppe.cli.client.rollout.DeploymentCommand;
import dev.steppe.cli.client.rollout.EvalCommand;
import dev.steppe.cli.client.variable.VariableCommand;
import dev.steppe.cli.client.volume.PluginCommand;
import dev.steppe.cli.client.volume.VolumeCommand;
import dev.steppe.cli.importing.ImportCommand;
import dev.steppe.cli.role.AgentCommand;
import dev.steppe.cli.role.DevCommand;
import dev.steppe.cli.role.ServerCommand;
import dev.steppe.cli.role.SyncCommand;
import dev.steppe.cli.setup.SetupCommand;
import dev.steppe.cli.tls.TlsCommand;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The entry point of the {@code steppe} command. */
@Command(name = "steppe", description = "Steppe runs services and batch jobs on your own machines.")
public final class Steppe {

  /** In the order that help lists them. */
  private static final List<Class<?>> SUBCOMMANDS =
      List.of(
          DevCommand.class,
          StatusCommand.class,
          DoctorCommand.class,
          JobCommandGroup.class,
          ProposalCommand.class,
          WebhookCommand.class,
          DeploymentCommand.class,
          AllocCommand.class,
          NodeCommand.class,
          ServiceCommand.class,
          VariableCommand.class,
          VolumeCommand.class,
          PluginCommand.class,
          ScalingCommand.class,
          EvalCommand.class,
          NamespaceCommand.class,
          QuotaCommand.class,
          LoginCommand.class,
          UiCommand.class,
          AclCommand.class,
          AuditCommand.class,
          MonitorCommand.class,
          SystemCommand.class,
          TlsCommand.class,
          SetupCommand.class,
          ImportCommand.class,
          OperatorCommand.class,
          ServerCommand.class,
          AgentCommand.class,
          SyncCommand.class,
          CompletionCommand.class,
          VersionCommand.class);

  @Option(
      names = {"-h", "-help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  private Steppe() {}

  public static void main(String[] args) {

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

  /** Only the one that is named, if any: picocli takes a third of a second to read them all. */
  private static CommandLine withSubcommandsFor(List<String> arguments) {
    List<Class<?>> named =
        SUBCOMMANDS.stream()
            .filter(type -> type.getAnnotation(Command.class).name().equals(arguments.getFirst()))
            .toList();
    var steppe = new CommandLine(new Steppe());
    (named.isEmpty() ? SUBCOMMANDS : named).forEach(steppe::addSubcommand);
    requireSubcommands(steppe);
    return steppe;
  }

  /** Picocli's help shows a subcommand as optional, even where nothing runs without one. */
  private static void requireSubcommands(CommandLine command) {
    if (!command.getSubcommands().isEmpty() && !(command.getCommand() instanceof Runnable)) {
      command.getCommandSpec().usageMessage().synopsisSubcommandLabel("COMMAND");
    }
    command.getSubcommands().values().forEach(Steppe::requireSubcommands);
  }
}
