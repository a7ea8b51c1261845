package dev.steppe.testing;

import dev.steppe.dev.process.Programs;
import dev.steppe.dev.process.SetupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** A new certificate for 127.0.0.1 and its key, as PEM files. It is its own authority. */
public record TestCertificate(Path certificate, Path key) {
  public static TestCertificate create() {
    Path folder = TestServices.newFolder();
    Path store = folder.resolve("store.p12");
    String options =
        "-J-XX:TieredStopAtLevel=1 -genkeypair -alias a -keyalg EC -groupname secp256r1"
            + " -dname CN=test -ext san=ip:127.0.0.1 -storepass secret -keystore";
    var command = new ArrayList<String>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(List.of(options.split(" ", -1)));
    command.add(store.toString());
    Programs.run(command);
    try {
      char[] password = "secret".toCharArray();
      KeyStore keys = KeyStore.getInstance(store.toFile(), password);
      return new TestCertificate(
          pem(folder.resolve("cert.pem"), "CERTIFICATE", keys.getCertificate("a").getEncoded()),
          pem(folder.resolve("key.pem"), "PRIVATE KEY", keys.getKey("a", password).getEncoded()));
    } catch (IOException | GeneralSecurityException e) {
      throw new SetupException("Cannot make a certificate.", e);
    }
  }

  private static Path pem(Path file, String kind, byte[] content) throws IOException {
    return Files.writeString(
        file,
        "-----BEGIN %s-----\n%s\n-----END %1$s-----\n"
            .formatted(kind, Base64.getMimeEncoder().encodeToString(content)));
  }
}
