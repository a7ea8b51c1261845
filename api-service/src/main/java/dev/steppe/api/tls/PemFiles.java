package dev.steppe.api.tls;

import dev.steppe.core.text.SavedText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.pem.PemSslStoreBundle;
import org.springframework.boot.ssl.pem.PemSslStoreDetails;

/** Reads certificates and keys, naming the file that is at fault. */
public final class PemFiles {
  private PemFiles() {}

  /** An empty name leaves that part out; with no authority, the JDK's own are trusted. */
  public static SSLContext context(String authority, String certificate, String key) {
    if (certificate.isEmpty() != key.isEmpty()) {
      throw new IllegalArgumentException("A certificate and its key go together");
    }
    var own = PemSslStoreDetails.forCertificate(read(certificate)).withPrivateKey(read(key));
    var trusted = PemSslStoreDetails.forCertificate(read(authority));
    return SslBundle.of(new PemSslStoreBundle(own, trusted)).createSslContext();
  }

  private static @Nullable String read(String file) {
    try {
      return file.isEmpty() ? null : SavedText.decode(file, Files.readAllBytes(Path.of(file)));
    } catch (IOException e) {
      throw new IllegalArgumentException("Cannot read " + file, e);
    }
  }
}
