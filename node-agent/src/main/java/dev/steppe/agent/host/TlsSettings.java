package dev.steppe.agent.host;

import dev.steppe.jobspec.text.CredentialFiles;
import dev.steppe.wire.tls.ReloadingContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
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
  static final CredentialFiles FILES =
      new CredentialFiles(file -> Files.readAllBytes(Path.of(file)));

  public TlsSettings {
    if ((certFile == null) != (keyFile == null)) {
      throw new IllegalArgumentException("A certificate and key go together");
    }
  }

  /** Follows the files as they change. */
  public SSLContext context() throws IOException {
    return ReloadingContext.of(
        () -> FILES.pem(name(caFile), name(certFile), name(keyFile)), TlsSettings::context);
  }

  public static SSLContext context(CredentialFiles.Pem pem) {
    var own = PemSslStoreDetails.forCertificate(pem.certificate()).withPrivateKey(pem.key());
    var trusted = PemSslStoreDetails.forCertificate(pem.authority());
    return SslBundle.of(new PemSslStoreBundle(own, trusted)).createSslContext();
  }

  static String name(@Nullable Path file) {
    return Objects.toString(file, "");
  }
}
