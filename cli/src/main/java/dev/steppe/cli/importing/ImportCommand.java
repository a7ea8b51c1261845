package dev.steppe.cli.importing;

import dev.steppe.cli.client.output.Phrases;
import dev.steppe.cli.client.output.Span;
import dev.steppe.cli.importing.ImportItem.State;
import dev.steppe.client.ApiException;
import dev.steppe.client.ClientException;
import dev.steppe.jobspec.job.Job;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

@Command(
    name = "import",
    description = "Move over from Nomad: show what would be copied, or copy it.",
    customSynopsis = {"steppe import -from=URL [-apply] [OPTIONS]", "       steppe import COMMAND"},
    subcommands = {ImportJob.class, ImportConfig.class},
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:All can be copied, or has been, and it fits.",
      "1:Error.",
      "2:Something cannot be copied, differs here, or does not fit."
    })
public final class ImportCommand extends FromNomadCommand {
  @Option(names = "-apply", description = "Copy it all. Jobs arrive stopped.")
  boolean apply;

  @Option(names = "-overwrite", description = "With -apply, also replace what differs here.")
  boolean overwrite;

  private final List<ImportItem> items = new ArrayList<>();

  @Override
  protected int run(NomadCluster nomad) {
    if (overwrite && !apply) {
      throw usage("-overwrite needs -apply");
    }
    String namespace = api.namespace().isEmpty() ? "*" : api.namespace();
    api = api.in("");
    boolean secured = checkToken(nomad);
    var objects = new NomadObjects(nomad, api);
    var jobs = new NomadJobs(nomad, api);
    // In the order in which they refer to each other.
    take(objects.pools());
    take(objects.namespaces());
    if (secured) {
      take(objects.policies());
      take(objects.roles());
    }
    take(objects.variables(namespace, _ -> true));
    take(objects.csiVolumes(namespace));
    take(objects.hostVolumes(namespace));
    take(jobs.examine(namespace));

    if (!namespace.equals("*")) {
      screen.line("Variables, volumes and jobs are only those of namespace ", namespace, ".");
    }
    printItems();
    screen.heading("Not copied");
    notCopied(nomad, secured).forEach(line -> screen.line("  ", line));
    screen.heading("Room");
    boolean fits = printFit(jobs.toMove());
    printSummary();
    return fits && count(State.REFUSED) + count(State.DIFFERS) == 0 ? 0 : 2;
  }

  /** Whether Nomad has access control. A lesser token would get short lists, and no error. */
  private static boolean checkToken(NomadCluster nomad) {
    JsonNode self = nomad.token().orElse(null);
    if (self != null && !self.path("Type").asString("").equals("management")) {
      throw new ClientException(
          "Only a management token sees all that Nomad has. Give one as -from-token or STEPPE_FROM_TOKEN.");
    }
    return self != null;
  }

  private void take(List<ImportItem> found) {
    found.forEach(item -> items.add(apply ? item.apply(overwrite) : item));
  }

  private void printItems() {
    for (ImportItem item : items) {
      String word = "%-9s".formatted(item.state().word);
      screen.line(
          switch (item.state()) {
            case NEW, OUTDATED, COPIED -> Span.good(word);
            case SAME, SKIPPED -> Span.quiet(word);
            case DIFFERS -> Span.notable(word);
            case REFUSED -> Span.bad(word);
          },
          "%-12s".formatted(item.kind()),
          item.name(),
          Span.quiet(item.namespace().isEmpty() ? "" : " in " + item.namespace()));
      item.notes().stream().flatMap(String::lines).forEach(it -> screen.line(" ".repeat(11), it));
    }
  }

  private static List<String> notCopied(NomadCluster nomad, boolean secured) {
    List<String> lines = new ArrayList<>();
    if (secured) {
      lines.add(
          "%s: make new ones with `steppe acl token create`."
              .formatted(Phrases.count(nomad.list("acl/tokens").size(), "token")));
      for (JsonNode method : nomad.list("acl/auth-methods")) {
        lines.add(
            "Auth method \"%s\" and its binding rules: its provider must know Steppe's address. See `steppe acl auth-method create -help`."
                .formatted(method.path("Name").asString()));
      }
    }
    lines.add("The scheduler's settings, such as preemption: see `steppe operator scheduler`.");
    lines.add("The keys that sign identities: Vault must trust Steppe's. See `steppe setup`.");
    lines.add("Nodes and their settings: see `steppe import config -help`.");
    lines.add("Older versions of jobs, the jobs that others launched, and the data in volumes.");
    lines.add("Quotas and Sentinel policies of Nomad Enterprise.");
    return lines;
  }

  private boolean printFit(List<Job> jobs) {
    if (jobs.isEmpty()) {
      screen.line("  No job is left to hand over.");
      return true;
    }
    List<String> shortfalls;
    try {
      shortfalls = FitReport.shortfalls(api, jobs);
    } catch (ApiException e) {
      shortfalls = List.of("It could not be worked out. " + e.getMessage());
    }
    if (shortfalls.isEmpty()) {
      screen.line("  There is room for %s together.".formatted(Phrases.count(jobs.size(), "job")));
    }
    shortfalls.forEach(line -> screen.line("  ", line));
    return shortfalls.isEmpty();
  }

  private void printSummary() {
    screen.line();
    long waiting = count(State.NEW) + count(State.OUTDATED);
    if (count(State.COPIED) > 0) {
      screen.line(
          "Copied %s, and started no job. Hand each over with `steppe import job -from ADDR JOB`."
              .formatted(Phrases.count(count(State.COPIED), "object")));
    } else if (waiting > 0) {
      screen.line("-apply would copy %s.".formatted(Phrases.count(waiting, "object")));
    } else {
      screen.line("No changes.");
    }
    if (count(State.DIFFERS) > 0) {
      screen.line("What differs stays as it is here, unless you give -apply -overwrite.");
    }
  }

  private long count(State state) {
    return items.stream().filter(item -> item.state() == state).count();
  }
}
