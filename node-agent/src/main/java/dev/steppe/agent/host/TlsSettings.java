package dev.steppe.agent.host;

import dev.steppe.core.text.SavedText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.pem.PemSslStoreBundle;
import org.springframework.boot.ssl.pem.PemSslStoreDetails;

/**
 * PEM files, under {@code steppe.tls}.
 *
 * @param caFile the authority to trust; if absent, those that the JDK trusts
 * @param certFile the certificate to present, if any
 */
public record TlsSettings(@Nullable Path caFile, @Nullable Path certFile, @Nullable Path keyFile) {
  public TlsSettings {
    if ((certFile == null) != (keyFile == null)) {
      throw new IllegalArgumentException("A certificate and its key go together");
    }
  }

  public SSLContext context() throws IOException {
    var own = PemSslStoreDetails.forCertificate(text(certFile)).withPrivateKey(text(keyFile));
    var trusted = PemSslStoreDetails.forCertificate(text(caFile));
    return SslBundle.of(new PemSslStoreBundle(own, trusted)).createSslContext();
  }

  static @Nullable String text(@Nullable Path file) throws IOException {
    if (file != null && !Files.isReadable(file)) {
      throw new IOException("Cannot read " + file);
    }
    return file == null ? null : SavedText.decode(file.toString(), Files.readAllBytes(file));
  }
}
