package dev.steppe.agent.vault;

import dev.steppe.agent.host.TlsSettings;
import dev.steppe.jobspec.job.Vault;
import dev.steppe.jobspec.text.Names;
import java.io.IOException;
import java.util.Map;

/** One Vault cluster that the node is set up for, and the way to log in there. */
record VaultCluster(VaultSettings settings, VaultClient client) {

  static VaultCluster open(String name, VaultSettings settings) throws IOException {
    if (settings.address() == null) {
      throw new IllegalArgumentException(
          "The Vault cluster %s has settings, but no address".formatted(Names.quoted(name)));
    }
    return new VaultCluster(
        settings,
        new VaultClient(
            settings.address(),
            settings.namespace(),
            new TlsSettings(settings.caFile(), settings.clientCert(), settings.clientKey())));
  }

  VaultClient.Answer logIn(Vault block, String identity) throws IOException, InterruptedException {
    return client
        .within(block.namespace())
        .write(
            "",
            "auth/" + settings.authPath() + "/login",
            Map.of(
                "jwt", identity, "role", block.role().isEmpty() ? settings.role() : block.role()));
  }

  /** Vault's own words name the role, the audience or the keys, and never the identity. */
  String whyRefused(VaultClient.Answer login) {
    if (login.status() == 403 || login.status() == 404) {
      return "Vault has no auth method at %s, or it denies the login. `steppe setup vault` makes one"
          .formatted(Names.quoted(settings.authPath()));
    }
    return login.status() == 400
        ? "Vault refuses the login: " + login.errors()
        : String.valueOf(client.failure(login).getMessage());
  }
}
