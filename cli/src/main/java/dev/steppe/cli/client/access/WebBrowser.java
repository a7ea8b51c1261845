package dev.steppe.cli.client.access;

import java.io.IOException;

/** The desktop's browser. */
final class WebBrowser {
  private WebBrowser() {}

  /** Print the address as well, since there may be no desktop. */
  static void open(String address) {
    // The opener would run whatever handles another scheme.
    if (!address.matches("https?://.*")) {
      return;
    }
    try {
      new ProcessBuilder(
              System.getProperty("os.name").startsWith("Mac") ? "open" : "xdg-open", address)
          .redirectOutput(ProcessBuilder.Redirect.DISCARD)
          .redirectError(ProcessBuilder.Redirect.DISCARD)
          .start();
    } catch (IOException _) {
      // The person can follow the printed address.
    }
  }
}
