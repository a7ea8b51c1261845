package dev.steppe.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steppe.jobspec.text.SavedText;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Whom to trust. The file is read when TLS is first needed. */
public final class CertificateAuthority {
  private final String authority;
  private @Nullable SSLContext context;

  /** Takes a PEM file, or empty text for the authorities that the JDK trusts. */
  public CertificateAuthority(String authority) {
    this.authority = authority;
  }

  boolean isGiven() {
    return !authority.isEmpty();
  }

  public synchronized SSLContext context() {
    try {
      if (context == null) {
        context = isGiven() ? trusting(Path.of(authority)) : SSLContext.getDefault();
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
