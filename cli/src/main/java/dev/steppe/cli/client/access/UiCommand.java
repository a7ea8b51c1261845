package dev.steppe.cli.client.access;

import dev.steppe.cli.client.ClientCommand;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code steppe ui}. */
@Command(name = "ui", description = "Open the dashboard.")
public final class UiCommand extends ClientCommand {
  @Option(
      names = "-authenticate",
      description = "Sign in with the token in use, by a link that works once.")
  boolean authenticate;

  @Option(names = "-show-url", description = "Only print the address, and open no browser.")
  boolean showUrl;

  @Override
  protected int run() {
    String address =
        api.cluster().health().fetch().server()
            + "/ui"
            + (authenticate ? "?ott=" + api.acl().oneTimeToken() : "");
    screen.line(address);
    if (!showUrl) {
      WebBrowser.open(address);
    }
    return 0;
  }
}
