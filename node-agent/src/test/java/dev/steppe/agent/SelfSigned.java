package dev.steppe.agent;

import java.nio.file.Path;
import javax.net.ssl.SSLContext;
import org.apache.hc.core5.ssl.SSLContexts;

/** A server's side of TLS, with a certificate for web.test that nobody trusts. */
public final class SelfSigned {
  private SelfSigned() {}

  public static SSLContext in(Path folder) throws Exception {
    Path keys = folder.resolve("keys.p12");
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    new ProcessBuilder(
            keytool,
            "-genkeypair",
            "-keyalg",
            "EC",
            "-dname",
            "CN=web.test",
            "-storepass",
            "unused",
            "-keystore",
            keys.toString())
        .start()
        .waitFor();
    return SSLContexts.custom()
        .loadKeyMaterial(keys, "unused".toCharArray(), "unused".toCharArray())
        .build();
  }
}
