package dev.steppe.cli.client.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steppe.cli.client.ClientException;
import dev.steppe.jobspec.text.SavedText;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Opens connections. Loads nothing of TLS unless it is used, since that slows a command down. */
final class Connector {
  private static final int CONNECT_MILLIS = 5_000;

  private final String authority;
  private @Nullable SSLContext context;

  /** The authority is a PEM file, or empty for those that the JDK trusts. */
  Connector(String authority) {
    this.authority = authority;
  }

  boolean hasAuthority() {
    return !authority.isEmpty();
  }

  /** Nothing has been sent when this returns. */
  HttpURLConnection to(URI address, int patienceMillis) throws IOException {
    var connection = (HttpURLConnection) address.toURL().openConnection();
    if (connection instanceof HttpsURLConnection secure && hasAuthority()) {
      secure.setSSLSocketFactory(context().getSocketFactory());
    }
    connection.setConnectTimeout(CONNECT_MILLIS);
    connection.setReadTimeout(patienceMillis);
    connection.setInstanceFollowRedirects(false);
    connection.setRequestProperty("Accept", "*/*");
    return connection;
  }

  synchronized SSLContext context() {
    try {
      if (context == null) {
        context = hasAuthority() ? trusting(Path.of(authority)) : SSLContext.getDefault();
      }
      return context;
    } catch (IOException | GeneralSecurityException e) {
      throw new ClientException("Cannot read a PEM certificate from " + authority + ".", e);
    }
  }

  private static SSLContext trusting(Path file) throws IOException, GeneralSecurityException {
    byte[] pem = SavedText.decode(file.toString(), Files.readAllBytes(file)).getBytes(UTF_8);
    KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
    trusted.load(null, null);
    for (Certificate certificate :
        CertificateFactory.getInstance("X.509")
            .generateCertificates(new ByteArrayInputStream(pem))) {
      trusted.setCertificateEntry("authority-" + trusted.size(), certificate);
    }
    if (trusted.size() == 0) {
      throw new GeneralSecurityException("no certificate");
    }
    var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(trusted);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    return context;
  }
}
