package dev.steppe.cli.client.access;

import dev.steppe.cli.client.ClientCommand;
import dev.steppe.cli.client.ReadCommand;
import dev.steppe.cli.client.jobfile.InputFiles;
import dev.steppe.cli.client.output.Table;
import dev.steppe.wire.webhook.WebhookView;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code steppe webhook}. */
@Command(
    name = "webhook",
    description = "Manage where a namespace's notifications go.",
    subcommands = {
      WebhookCommand.Apply.class,
      WebhookCommand.Listing.class,
      WebhookCommand.Test.class,
      WebhookCommand.Delete.class
    })
public final class WebhookCommand {
  abstract static class Named extends ClientCommand {
    @Parameters(index = "0", paramLabel = "NAME", description = "The webhook's name.")
    String name = "";
  }

  @Command(name = "apply", description = "Make or change a webhook.")
  static final class Apply extends Named {
    @Parameters(
        index = "1",
        paramLabel = "URL",
        description = "Where to post, or - to read that from standard input.")
    String url = "";

    @Option(
        names = "-event",
        paramLabel = "EVENT",
        description =
            "proposal, canary-awaits-promotion, deployment-failed or drain-stalled. May be repeated. Default: all.")
    List<String> events = new ArrayList<>();

    @Option(names = "-new-secret", description = "Replace the secret that signs its requests.")
    boolean newSecret;

    @Override
    protected int run() {
      WebhookView made =
          api.webhooks()
              .apply(
                  name,
                  new WebhookView.WebhookRequest(
                      url.equals("-") ? InputFiles.text(url).text().strip() : url,
                      events,
                      newSecret));
      screen.line("Webhook \"%s\" is applied.".formatted(name));
      if (!made.secret().isEmpty()) {
        screen.line("Its signing secret, which is not shown again: ", made.secret());
      }
      return 0;
    }
  }

  @Command(name = "list", description = "List webhooks, and how their deliveries stand.")
  static final class Listing extends ReadCommand {
    @Override
    protected int run() {
      return show(
          api.webhooks().list(),
          all ->
              Table.of(all)
                  .column("Namespace", WebhookView::namespace)
                  .column("Name", WebhookView::name)
                  .column("Host", WebhookView::origin)
                  .column("Events", one -> String.join(", ", one.events()))
                  .column("Waiting", WebhookView::waiting)
                  .column("Given Up", WebhookView::givenUp)
                  .column("Problem", WebhookView::problem)
                  .print(screen, "No webhooks."));
    }
  }

  @Command(name = "test", description = "Send a webhook a notification that means nothing.")
  static final class Test extends Named {
    @Override
    protected int run() {
      api.webhooks().test(name);
      screen.line("A notification is on its way. `steppe webhook list` shows any problem.");
      return 0;
    }
  }

  @Command(name = "delete", description = "Delete a webhook, and what still waits for it.")
  static final class Delete extends Named {
    @Override
    protected int run() {
      api.webhooks().delete(name);
      screen.line("Webhook \"%s\" is deleted.".formatted(name));
      return 0;
    }
  }
}
