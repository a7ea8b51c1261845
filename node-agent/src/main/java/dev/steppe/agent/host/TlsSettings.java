package dev.steppe.agent.host;

import dev.steppe.jobspec.text.CredentialFiles;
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

  public SSLContext context() throws IOException {
    CredentialFiles.Pem pem = FILES.pem(name(caFile), name(certFile), name(keyFile));
    var own = PemSslStoreDetails.forCertificate(pem.certificate()).withPrivateKey(pem.key());
    var trusted = PemSslStoreDetails.forCertificate(pem.authority());
    return SslBundle.of(new PemSslStoreBundle(own, trusted)).createSslContext();
  }

  static String name(@Nullable Path file) {
    return Objects.toString(file, "");
  }
}
