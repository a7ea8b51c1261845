package dev.steppe.agent.probe;

import dev.steppe.core.service.CheckTarget.Tls;
import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.apache.hc.core5.ssl.SSLContexts;

/** TLS as a check asks for it: with another server name, or without verification. */
final class ProbeTls {
  private ProbeTls() {}

  static SSLContext context(Tls tls) throws GeneralSecurityException {
    return tls.skipVerify()
        ? SSLContexts.custom().loadTrustMaterial((_, _) -> true).build()
        : SSLContext.getDefault();
  }

  static String serverName(Tls tls, String host) {
    return tls.serverName().isEmpty() ? host : tls.serverName();
  }

  static Socket secure(Socket plain, String host, Tls tls)
      throws IOException, GeneralSecurityException {
    var socket =
        (SSLSocket)
            context(tls)
                .getSocketFactory()
                .createSocket(plain, serverName(tls, host), plain.getPort(), true);
    socket.setSSLParameters(parameters(socket.getSSLParameters(), tls));
    return socket;
  }

  static SSLParameters parameters(SSLParameters parameters, Tls tls) {
    parameters.setEndpointIdentificationAlgorithm(tls.skipVerify() ? "" : "HTTPS");
    return parameters;
  }
}
