package dev.steppe.cli.role;

import dev.steppe.agent.tls.Credential;
import dev.steppe.dev.consul.LocalConsulSettings;
import dev.steppe.dev.process.SetupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;

/** Settings that close each of dev mode's Consul ports to the machine's other users. */
final class PrivateConsul {
  private static final Duration LIFE = Duration.ofDays(3650);
  private static final int GOSSIP_KEY_BYTES = 16;

  private PrivateConsul() {}

  /** The keys are known to this one agent, so no other program gets to use RPC or gossip. */
  static LocalConsulSettings of(LocalConsulSettings settings, Path folder, Path socket) {
    Credential own = Credential.authority("steppe dev", Instant.now().plus(LIFE));
    byte[] gossipKey = new byte[GOSSIP_KEY_BYTES];
    new SecureRandom().nextBytes(gossipKey);
    try {
      Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
      Files.writeString(folder.resolve("rpc.pem"), own.certificatePem());
      Files.writeString(folder.resolve("rpc-key.pem"), own.keyPem());
    } catch (IOException e) {
      throw new SetupException("Cannot set up Consul in %s: %s".formatted(folder, e), e);
    }
    String hcl =
        """
        addresses { http = "unix://%s" }
        ca_file             = "rpc.pem"
        cert_file           = "rpc.pem"
        key_file            = "rpc-key.pem"
        verify_incoming_rpc = true
        verify_outgoing     = true
        encrypt             = "%s"
        """
            .formatted(socket, Base64.getEncoder().encodeToString(gossipKey));
    return new LocalConsulSettings(
        settings.nodeName(),
        settings.httpPort(),
        settings.serverPort(),
        settings.gossipPort(),
        hcl);
  }
}
