package dev.steppe.wire.tls;

import dev.steppe.jobspec.text.CredentialFiles.Pem;
import java.io.IOException;
import java.security.KeyManagementException;
import java.security.SecureRandom;
import java.util.function.Function;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLContextSpi;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLServerSocketFactory;
import javax.net.ssl.SSLSessionContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;

/** TLS that gives each new connection what the files hold now, or else what they last held. */
public final class ReloadingContext extends SSLContextSpi {
  private static final System.Logger log = System.getLogger(ReloadingContext.class.getName());

  /** Reads the files. */
  public interface Source {
    Pem read() throws IOException;
  }

  private final Source source;
  private final Function<Pem, SSLContext> build;
  private Pem loaded;
  private SSLContext context;
  private boolean failing;

  private ReloadingContext(Source source, Function<Pem, SSLContext> build) throws IOException {
    this.source = source;
    this.build = build;
    loaded = source.read();
    context = build.apply(loaded);
  }

  /** Fails only if the files cannot be used now. */
  public static SSLContext of(Source source, Function<Pem, SSLContext> build) throws IOException {
    var reloading = new ReloadingContext(source, build);
    SSLContext first = reloading.current();
    return new SSLContext(reloading, first.getProvider(), first.getProtocol()) {};
  }

  private synchronized SSLContext current() {
    try {
      Pem now = source.read();
      if (!now.equals(loaded)) {
        context = build.apply(now);
        loaded = now;
      }
      failing = false;
    } catch (IOException | RuntimeException e) {
      if (!failing) {
        log.log(
            System.Logger.Level.WARNING, "TLS goes on with the earlier files. " + e.getMessage());
      }
      failing = true;
    }
    return context;
  }

  @Override
  protected void engineInit(KeyManager[] keys, TrustManager[] trust, SecureRandom random)
      throws KeyManagementException {
    throw new KeyManagementException("This context is set up from its files");
  }

  @Override
  protected SSLSocketFactory engineGetSocketFactory() {
    return current().getSocketFactory();
  }

  @Override
  protected SSLServerSocketFactory engineGetServerSocketFactory() {
    return current().getServerSocketFactory();
  }

  @Override
  protected SSLEngine engineCreateSSLEngine() {
    return current().createSSLEngine();
  }

  @Override
  protected SSLEngine engineCreateSSLEngine(String host, int port) {
    return current().createSSLEngine(host, port);
  }

  @Override
  protected SSLSessionContext engineGetServerSessionContext() {
    return current().getServerSessionContext();
  }

  @Override
  protected SSLSessionContext engineGetClientSessionContext() {
    return current().getClientSessionContext();
  }
}
