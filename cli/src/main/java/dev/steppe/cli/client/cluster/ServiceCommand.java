package dev.steppe.cli.client.cluster;

import dev.steppe.cli.client.ClientCommand;
import dev.steppe.cli.client.ReadCommand;
import dev.steppe.cli.client.output.Phrases;
import dev.steppe.cli.client.output.Screen;
import dev.steppe.cli.client.output.Span;
import dev.steppe.cli.client.output.Table;
import dev.steppe.wire.service.ServiceStatus;
import dev.steppe.wire.service.ServiceSummary;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code steppe service}. */
@Command(
    name = "service",
    description = "See services, their health, and what was written to Consul.",
    subcommands = {ServiceCommand.Status.class, ServiceCommand.Share.class})
public final class ServiceCommand {

  @Command(
      name = "status",
      aliases = {"list", "info"},
      description = "List services, or show one's instances, tags and Consul writes.")
  static final class Status extends ReadCommand {
    @Parameters(arity = "0..1", paramLabel = "SERVICE", description = "Its name.")
    @Nullable String name;

    @Option(
        names = "-writes",
        paramLabel = "COUNT",
        description = "How many writes to show. Default: 20.")
    int writes = 20;

    @Override
    protected int run() {
      return name == null
          ? show(api.cluster().services(), all -> list(screen, all))
          : show(api.cluster().service(name, writes), service -> detail(screen, service));
    }
  }

  @Command(
      name = "share",
      description =
          "Let the namespace of -namespace register a Consul service name that another has.")
  static final class Share extends ClientCommand {
    @Parameters(paramLabel = "SERVICE", description = "Its name.")
    String name = "";

    @Option(names = "-undo", description = "Take that back.")
    boolean undo;

    @Override
    protected int run() {
      if (undo) {
        api.cluster().unshareService(name);
      } else {
        api.cluster().shareService(name);
      }
      screen.line(
          "The name \"%s\" is %s with the namespace."
              .formatted(name, undo ? "no longer shared" : "shared"));
      return 0;
    }
  }

  private static void list(Screen screen, List<ServiceSummary> services) {
    Table.of(services)
        .column("Name", ServiceSummary::name)
        .column("Provider", ServiceSummary::provider)
        .column("Jobs", service -> String.join(",", service.jobs()))
        .column("Passing", ServiceCommand::passing)
        .column("With Errors", ServiceSummary::troubled)
        .print(screen, "No services are registered.");
  }

  private static Span passing(ServiceSummary service) {
    String share = service.passing() + "/" + service.expected();
    return service.passing() == service.expected() ? Span.good(share) : Span.notable(share);
  }

  private static void detail(Screen screen, ServiceStatus service) {
    screen.line(Span.heading("Instances of \"%s\"".formatted(service.name())));
    Table.of(service.instances())
        .column(
            "Allocation",
            each -> screen.id(each.allocId().toString()) + (each.canary() ? " (canary)" : ""))
        .column("Node", ServiceStatus.InstanceStatus::nodeName)
        .column("Address", each -> each.address() + ":" + each.port())
        .column("Status", each -> Span.status(each.status()))
        .column("Job's Tags", each -> String.join(",", each.jobTags()))
        .column("Added By Others", each -> String.join(",", each.outsideTags()))
        .column("Removed By Others", each -> String.join(",", each.removedTags()))
        .print(screen, "None.");
    service.instances().forEach(each -> printProblems(screen, each));
    screen.heading("Consul Writes");
    Table.of(service.writes())
        .column("Time", write -> Phrases.time(write.time()))
        .column("Allocation", write -> screen.id(Objects.toString(write.allocId(), "")))
        .column("Action", ServiceStatus.ConsulWrite::action)
        .column("Cause", ServiceStatus.ConsulWrite::cause)
        .column(
            "Detail",
            write ->
                write.error().isEmpty() ? write.detail() : Span.bad("failed: " + write.error()))
        .print(screen, "None.");
  }

  private static void printProblems(Screen screen, ServiceStatus.InstanceStatus instance) {
    String who = "Allocation %s: ".formatted(screen.id(instance.allocId().toString()));
    instance.checks().stream()
        .filter(check -> screen.verbose() || !check.status().equals("passing"))
        .forEach(check ->
            screen.line(
                who,
                "check \"%s\" is ".formatted(check.name()),
                Span.status(check.status()),
                ": ",
                check.output().lines().findFirst().orElse("")));
    instance.waiting().forEach(reason -> screen.line(who, Span.notable(reason)));
    instance.errors().forEach(error -> screen.line(who, Span.bad(error)));
  }
}
