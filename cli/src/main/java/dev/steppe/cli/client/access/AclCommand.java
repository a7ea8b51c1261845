package dev.steppe.cli.client.access;

import dev.steppe.cli.client.jobfile.InputFiles;
import dev.steppe.client.ClientException;
import dev.steppe.wire.acl.BootstrapRequest;
import dev.steppe.wire.acl.TokenView;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code steppe acl}. */
@Command(
    name = "acl",
    description = "Manage tokens, policies, roles and ways to sign in.",
    subcommands = {
      AclCommand.Bootstrap.class,
      PolicyCommand.class,
      AclRoleCommand.class,
      AuthMethodCommand.class,
      BindingRuleCommand.class,
      TokenCommand.class
    })
public final class AclCommand {
  @Command(name = "bootstrap", description = "Issue the first management token. This works once.")
  static final class Bootstrap extends TokenCommand.Printing {
    @Parameters(
        arity = "0..1",
        paramLabel = "FILE",
        description = "Holds a UUID to use as the secret, or - for standard input.")
    @Nullable String file;

    @Override
    TokenView token() {
      String secret = file == null ? "" : InputFiles.text(file).text().strip();
      if (file != null && secret.isEmpty()) {
        throw new ClientException("%s is empty. It must hold a UUID.".formatted(file));
      }
      return api.acl().bootstrap(new BootstrapRequest(secret));
    }
  }
}
