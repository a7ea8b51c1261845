package dev.steppe.api.platform.tls;

import dev.steppe.jobspec.text.CredentialFiles;
import dev.steppe.wire.tls.ReloadingContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.net.ssl.SSLContext;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.pem.PemContent;
import org.springframework.boot.ssl.pem.PemSslStore;
import org.springframework.boot.ssl.pem.PemSslStoreBundle;
import org.springframework.boot.ssl.pem.PemSslStoreDetails;

/** The server's certificates, keys and tokens on disk. */
public final class PemFiles {
  public static final CredentialFiles ON_DISK =
      new CredentialFiles(file -> Files.readAllBytes(Path.of(file)));

  private static final int LONGEST_CERTIFICATE = 8_000;

  private PemFiles() {}

  /**
   * Follows the files as they change. An empty name leaves that part out; with no authority, the
   * JDK's own are trusted.
   */
  public static SSLContext context(String authority, String certificate, String key) {
    try {
      return ReloadingContext.of(() -> ON_DISK.pem(authority, certificate, key), PemFiles::context);
    } catch (IOException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  private static SSLContext context(CredentialFiles.Pem pem) {
    var own = PemSslStoreDetails.forCertificate(pem.certificate()).withPrivateKey(pem.key());
    var trusted = PemSslStoreDetails.forCertificate(pem.authority());
    return SslBundle.of(new PemSslStoreBundle(own, trusted)).createSslContext();
  }

  public static boolean isCertificate(String text) {
    try {
      return text.length() <= LONGEST_CERTIFICATE
          && text.indexOf(0) < 0
          && PemContent.of(text).getCertificates().size() == 1;
    } catch (IllegalStateException | IllegalArgumentException malformed) {
      return false;
    }
  }

  /** Trusts this certificate and no other. The text is never taken for the name of a file. */
  public static SSLContext pinning(String certificate) {
    var trusted = PemSslStore.of(PemContent.of(certificate).getCertificates(), null);
    return SslBundle.of(new PemSslStoreBundle(null, trusted)).createSslContext();
  }
}
