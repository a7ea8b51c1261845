package dev.steppe.cli.client.access;

import dev.steppe.cli.client.ReadCommand;
import dev.steppe.cli.client.output.Phrases;
import dev.steppe.cli.client.output.Span;
import dev.steppe.wire.event.AuditEntryView;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code steppe audit}. */
@Command(name = "audit", description = "Show who changed what, newest first.")
public final class AuditCommand extends ReadCommand {
  @Parameters(
      arity = "0..1",
      paramLabel = "SUBJECT",
      description = "Only what has this ID, name or path.")
  String subject = "";

  @Option(
      names = "-kind",
      paramLabel = "KIND",
      description = "job, allocation, variable, node, namespace, system, policy or token.")
  String kind = "";

  @Option(
      names = "-n",
      paramLabel = "N",
      description = "How many entries, up to 1000. Default: 20.")
  int count = 20;

  @Option(names = "-before", paramLabel = "ID", description = "Only entries older than this one.")
  long before;

  @Override
  protected int run() {
    return show(
        api.acl().audit(subject, kind, before).limit(count),
        entries -> {
          entries.forEach(this::print);
          if (entries.isEmpty()) {
            screen.line("No entries.");
          }
        });
  }

  private void print(AuditEntryView entry) {
    String token =
        entry.accessorId().isEmpty() ? "" : " (%s)".formatted(screen.id(entry.accessorId()));
    screen.line(
        Span.quiet("#%d  %s  ".formatted(entry.id(), Phrases.time(entry.time()))),
        (entry.actor() + token).strip(),
        "  ",
        Span.notable(entry.action()),
        " ",
        entry.subject(),
        entry.namespace().isEmpty() ? "" : "@" + entry.namespace(),
        entry.detail().isEmpty() ? "" : "  " + oneLine(entry.detail()));
    for (var change : entry.changes()) {
      String text =
          "%s: \"%s\" => \"%s\"".formatted(change.path(), change.before(), change.after());
      screen.line("    ", oneLine(text));
    }
  }

  /** A value must not be able to pass for an entry of its own. */
  private static String oneLine(String text) {
    return text.replace("\n", "\\n");
  }
}
