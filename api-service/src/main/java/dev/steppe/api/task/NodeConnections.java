package dev.steppe.api.task;

import dev.steppe.api.node.NodeSessions;
import dev.steppe.api.platform.tls.PemFiles;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import javax.net.ssl.SSLContext;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;
import org.springframework.util.ConcurrentLruCache;

/**
 * Connections to nodes' listeners, kept apart so that one node's certificate is good for no other.
 */
@Component
class NodeConnections {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(3);

  /** Each client has a thread. One that drops out ends when its last stream does. */
  private static final int KEPT = 64;

  private final Set<HttpClient> all = Collections.newSetFromMap(new WeakHashMap<>());
  private final ConcurrentLruCache<String, HttpClient> pinned =
      new ConcurrentLruCache<>(KEPT, certificate -> open(PemFiles.pinning(certificate)));
  private final HttpClient byAuthority;

  NodeConnections(@Value("${steppe.tls.ca-file:}") String authority) {
    byAuthority = open(PemFiles.context(authority, "", ""));
  }

  HttpClient to(NodeSessions.Listener listener) {
    String certificate = listener.certificate();
    return certificate == null ? byAuthority : pinned.get(certificate);
  }

  /** Ends the streams that are being followed, so that none holds up a graceful shutdown. */
  @EventListener(ContextClosedEvent.class)
  synchronized void endStreams() {
    all.forEach(HttpClient::shutdownNow);
  }

  private synchronized HttpClient open(SSLContext trust) {
    HttpClient client =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(CONNECT_TIMEOUT)
            .sslContext(trust)
            .build();
    all.add(client);
    return client;
  }
}
