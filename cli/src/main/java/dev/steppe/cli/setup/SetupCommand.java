package dev.steppe.cli.setup;

import dev.steppe.agent.host.TlsSettings;
import dev.steppe.agent.vault.VaultClient;
import dev.steppe.agent.vault.VaultSettings;
import dev.steppe.dev.process.SetupException;
import dev.steppe.jobspec.text.CredentialFiles;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code steppe setup}. */
@Command(
    name = "setup",
    description = "Set another system up to work with Steppe.",
    subcommands = SetupCommand.ForVault.class)
public final class SetupCommand {

  @Command(
      name = "vault",
      description = "Print the auth method, policy and role that tasks log in to Vault with.",
      sortOptions = false,
      footer =
          "%nVault is reached by VAULT_ADDR, VAULT_TOKEN, VAULT_NAMESPACE, VAULT_CACERT, VAULT_CLIENT_CERT and VAULT_CLIENT_KEY.")
  @SuppressWarnings("NullAway.Init") // Picocli fills the fields.
  static final class ForVault implements Callable<Integer> {
    @Spec CommandSpec spec;

    @Option(
        names = "-jwks-url",
        paramLabel = "URL",
        description =
            "Where Vault finds the servers' keys. Default: /.well-known/jwks.json at $NOMAD_ADDR.")
    @Nullable URI keys;

    @Option(
        names = "-jwks-ca-file",
        paramLabel = "FILE",
        description = "The authority of the servers' certificates. Default: $NOMAD_CACERT.")
    String authority = variable("NOMAD_CACERT", "");

    @Option(
        names = "-auth-path",
        paramLabel = "NAME",
        description = "Where the auth method is mounted. Default: jwt-nomad.")
    String authPath = VaultSettings.USUAL_AUTH_PATH;

    @Option(
        names = {"-apply", "-y"},
        description = "Make those that Vault lacks.")
    boolean apply;

    @Override
    public Integer call() throws IOException, InterruptedException {
      URI address =
          keys != null
              ? keys
              : URI.create(variable("NOMAD_ADDR", "http://127.0.0.1:4646").split(",", 2)[0])
                  .resolve(VaultSetup.KEYS_PATH);
      if (!List.of("http", "https").contains("" + address.getScheme())
          || !authPath.matches("[\\w-]+")) {
        throw new SetupException(
            "-jwks-url must be an http or https address, and -auth-path one word.");
      }
      String pem =
          new CredentialFiles(file -> Files.readAllBytes(Path.of(file)))
              .pem(authority, "", "")
              .authority();
      var setup = new VaultSetup(authPath, address, Objects.requireNonNullElse(pem, ""));
      PrintWriter out = spec.commandLine().getOut();
      out.println(setup.describe());
      if (!apply) {
        out.println("Nothing was changed. Pass -apply to make these in Vault.");
        return 0;
      }
      String token = variable("VAULT_TOKEN", "").strip();
      if (!token.matches("\\p{Graph}+")) {
        throw new SetupException(
            "Set VAULT_TOKEN to a token that may manage auth methods and policies.");
      }
      try (var vault =
          new VaultClient(
              URI.create(variable("VAULT_ADDR", "https://127.0.0.1:8200")),
              variable("VAULT_NAMESPACE", ""),
              new TlsSettings(
                  file("VAULT_CACERT"), file("VAULT_CLIENT_CERT"), file("VAULT_CLIENT_KEY")))) {
        setup.apply(vault, token, false).forEach(out::println);
      }
      return 0;
    }

    private static String variable(String name, String otherwise) {
      return Optional.ofNullable(System.getenv(name))
          .filter(value -> !value.isEmpty())
          .orElse(otherwise);
    }

    private static @Nullable Path file(String variable) {
      return variable(variable, "").isEmpty() ? null : Path.of(variable(variable, ""));
    }
  }
}
