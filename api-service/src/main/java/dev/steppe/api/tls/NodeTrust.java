package dev.steppe.api.tls;

import javax.net.ssl.SSLContext;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Component;

/** Whom the server trusts when it calls a node's listener. */
@Component
public class NodeTrust {
  private final SSLContext context;

  NodeTrust(@Value("${steppe.tls.ca-file:}") String authority) {
    context = PemFiles.context(authority, "", "");
  }

  public SSLContext context() {
    return context;
  }
}
