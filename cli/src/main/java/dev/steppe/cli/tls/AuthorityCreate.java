package dev.steppe.cli.tls;

import dev.steppe.agent.tls.Credential;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "create",
    description =
        "Make an authority: steppe-agent-ca.pem, for every node and client, and its key, which no role needs.")
final class AuthorityCreate extends CredentialCommand {
  @Option(names = "-common-name", paramLabel = "NAME", description = "Default: Steppe Agent CA.")
  String name = "Steppe Agent CA";

  @Option(names = "-days", paramLabel = "N", description = "How long it is valid. Default: 1825.")
  int days = 1825;

  @Override
  String stem() {
    return authorityStem();
  }

  @Override
  Credential create() {
    return Credential.authority(name, after(days));
  }
}
