package dev.steppe.cli.client;

import dev.steppe.api.http.json.WireJson;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Proxy;
import java.net.URI;
import java.util.concurrent.CompletableFuture;

/** Loads the JSON and HTTP libraries on another core, while the command line is being parsed. */
public final class Preloading {
  private static volatile CompletableFuture<Void> loaded = CompletableFuture.completedFuture(null);

  private Preloading() {}

  public static void begin() {
    loaded =
        CompletableFuture.runAsync(
            Preloading::load, work -> Thread.ofPlatform().daemon().start(work));
  }

  /** Two threads that initialise the same classes at once could wait for each other for ever. */
  static void await() {
    loaded.join();
  }

  private static void load() {
    try {
      // This connects to nothing, but has the JDK open every jar in search of protocol handlers.
      URI.create("http://127.0.0.1").toURL().openConnection(Proxy.NO_PROXY);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    WireJson.client().readTree("{}");
  }
}
