package dev.steppe.cli.tls;

import picocli.CommandLine.Command;

/** {@code steppe tls}. */
@Command(
    name = "tls",
    description = "Make an authority, and the servers' certificates.",
    subcommands = {TlsCommand.Authorities.class, TlsCommand.Certificates.class})
public final class TlsCommand {
  @Command(
      name = "ca",
      description = "Make a certificate authority.",
      subcommands = AuthorityCreate.class)
  static final class Authorities {}

  @Command(
      name = "cert",
      description = "Make a server's certificate.",
      subcommands = CertificateCreate.class)
  static final class Certificates {}
}
