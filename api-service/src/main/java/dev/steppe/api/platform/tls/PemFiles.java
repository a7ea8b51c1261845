package dev.steppe.api.platform.tls;

import dev.steppe.jobspec.text.CredentialFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.net.ssl.SSLContext;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.pem.PemSslStoreBundle;
import org.springframework.boot.ssl.pem.PemSslStoreDetails;

/** The server's certificates, keys and tokens on disk. */
public final class PemFiles {
  public static final CredentialFiles ON_DISK =
      new CredentialFiles(file -> Files.readAllBytes(Path.of(file)));

  private PemFiles() {}

  /** An empty name leaves that part out; with no authority, the JDK's own are trusted. */
  public static SSLContext context(String authority, String certificate, String key) {
    CredentialFiles.Pem pem;
    try {
      pem = ON_DISK.pem(authority, certificate, key);
    } catch (IOException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
    var own = PemSslStoreDetails.forCertificate(pem.certificate()).withPrivateKey(pem.key());
    var trusted = PemSslStoreDetails.forCertificate(pem.authority());
    return SslBundle.of(new PemSslStoreBundle(own, trusted)).createSslContext();
  }
}
