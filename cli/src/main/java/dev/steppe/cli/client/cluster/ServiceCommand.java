package dev.steppe.cli.client.cluster;

import dev.steppe.cli.client.ReadCommand;
import dev.steppe.cli.client.output.Phrases;
import dev.steppe.cli.client.output.Screen;
import dev.steppe.cli.client.output.Span;
import dev.steppe.cli.client.output.Table;
import dev.steppe.cli.client.output.Tone;
import dev.steppe.client.SteppeClient;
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
    synopsisSubcommandLabel = "COMMAND",
    subcommands = ServiceCommand.Status.class)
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
    protected int run(SteppeClient api, Screen screen) {
      return name == null
          ? show(screen, api.cluster().services(), all -> list(screen, all))
          : show(screen, api.cluster().service(name, writes), service -> detail(screen, service));
    }
  }

  private static void list(Screen screen, List<ServiceSummary> services) {
    Table table = Table.of("Name", "Provider", "Jobs", "Passing", "With Errors");
    for (ServiceSummary service : services) {
      table.row(
          service.name(),
          service.provider(),
          String.join(",", service.jobs()),
          new Span(
              service.passing() == service.instances() ? Tone.GOOD : Tone.NOTABLE,
              service.passing() + "/" + service.instances()),
          service.troubled());
    }
    table.print(screen, "No services are registered.");
  }

  private static void detail(Screen screen, ServiceStatus service) {
    screen.line(new Span(Tone.HEADING, "Instances of \"%s\"".formatted(service.name())));
    Table instances =
        Table.of(
            "Allocation",
            "Node",
            "Address",
            "Status",
            "Job's Tags",
            "Added By Others",
            "Removed By Others");
    service
        .instances()
        .forEach(each ->
            instances.row(
                screen.id(each.allocId().toString()) + (each.canary() ? " (canary)" : ""),
                each.nodeName(),
                each.address() + ":" + each.port(),
                Span.status(each.status()),
                String.join(",", each.jobTags()),
                String.join(",", each.outsideTags()),
                String.join(",", each.removedTags())));
    instances.print(screen, "None.");
    service.instances().forEach(each -> troubles(screen, each));
    screen.heading("Consul Writes");
    Table writes = Table.of("Time", "Allocation", "Action", "Cause", "Detail");
    service
        .writes()
        .forEach(write ->
            writes.row(
                Phrases.time(write.time()),
                screen.id(Objects.toString(write.allocId(), "")),
                write.action(),
                write.cause(),
                write.error().isEmpty()
                    ? write.detail()
                    : new Span(Tone.BAD, "failed: " + write.error())));
    writes.print(screen, "None.");
  }

  private static void troubles(Screen screen, ServiceStatus.InstanceStatus instance) {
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
    instance.waiting().forEach(reason -> screen.line(who, new Span(Tone.NOTABLE, reason)));
    instance.errors().forEach(error -> screen.line(who, new Span(Tone.BAD, error)));
  }
}
