package dev.steppe.cli.importing;

import dev.steppe.api.platform.tls.PemFiles;
import dev.steppe.cli.client.ClientCommand;
import dev.steppe.client.ClientException;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLParameters;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** A command that talks to both clusters, and gives neither the other's token. */
@SuppressWarnings("NullAway.Init") // Picocli fills the fields.
abstract class FromNomadCommand extends ClientCommand {
  @Spec CommandSpec command;

  @Option(names = "-from", paramLabel = "URL", description = "Nomad's address. Required.")
  String from = "";

  @Option(
      names = "-from-token",
      paramLabel = "SECRET",
      description = "Nomad's token. Default: $STEPPE_FROM_TOKEN.")
  String fromToken = variable("STEPPE_FROM_TOKEN");

  @Option(
      names = "-from-ca-cert",
      paramLabel = "FILE",
      description = "The authority of Nomad's certificate.")
  String fromAuthority = "";

  @Option(
      names = "-from-client-cert",
      paramLabel = "FILE",
      description = "A certificate to show to Nomad.")
  String fromCertificate = "";

  @Option(names = "-from-client-key", paramLabel = "FILE", description = "That certificate's key.")
  String fromKey = "";

  @Option(
      names = "-from-tls-server-name",
      paramLabel = "NAME",
      description = "The name in Nomad's certificate, where -from is an IP address.")
  String fromServerName = "";

  protected abstract int run(NomadCluster nomad) throws InterruptedException;

  @Override
  protected final int run() throws InterruptedException {
    checkFlags();
    if (!api.isSteppe()) {
      throw new ClientException(
          "The server that -address or NOMAD_ADDR names is not Steppe. Name Steppe there, and Nomad with -from. No token was sent.");
    }
    try (HttpClient http = http()) {
      var nomad = new NomadCluster(withoutSlash(from), fromToken.strip(), http);
      if (nomad.isSteppe()) {
        throw new ClientException(
            "%s does not answer as Nomad does. Name Nomad with -from, and Steppe with -address. No token was sent."
                .formatted(from));
      }
      return run(nomad);
    }
  }

  /** They would be those of {@code import} itself, and do nothing. */
  static void refuseFlagsBefore(CommandSpec command) {
    if (!command.parent().commandLine().getParseResult().matchedOptions().isEmpty()) {
      throw new ParameterException(
          command.commandLine(), "Put the flags after \"%s\"".formatted(command.name()));
    }
  }

  private void checkFlags() {
    refuseFlagsBefore(command);
    if (!from.matches("https?://[\\w.:\\[\\]-]+(/[\\w./~-]*)?")) {
      throw usage("-from must be Nomad's address, such as https://nomad.example.com:4646");
    }
    if (!fromToken.strip().matches("[!-~]*")) {
      throw usage("Nomad's token holds a space or a character that no token has");
    }
    if (fromCertificate.isEmpty() != fromKey.isEmpty()) {
      throw usage("Give both -from-client-cert and -from-client-key, or neither");
    }
    if (from.startsWith("http:") && !(fromAuthority + fromKey + fromServerName).isEmpty()) {
      throw usage("The flags for TLS need an https:// address as -from");
    }
    if (!fromServerName.isEmpty() && !from.matches("https://([\\d.]+|\\[.*])([:/].*)?")) {
      throw usage("-from-tls-server-name needs an IP address in -from");
    }
    // A shell that is set up for Nomad holds Nomad's token where Steppe's is looked for.
    if (shellIsFor(from, variable("NOMAD_ADDR"))
        && !variable("NOMAD_TOKEN").isEmpty()
        && !command.commandLine().getParseResult().hasMatchedOption("-token")) {
      throw new ClientException(
          "NOMAD_ADDR, or its default, names Nomad, so NOMAD_TOKEN was not sent to Steppe. Set those two for Steppe, and STEPPE_FROM_TOKEN for Nomad.");
    }
  }

  private HttpClient http() {
    var builder =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(5));
    if (from.startsWith("https:")) {
      builder.sslContext(PemFiles.context(fromAuthority, fromCertificate, fromKey));
    }
    if (!fromServerName.isEmpty()) {
      var parameters = new SSLParameters();
      parameters.setServerNames(List.of(new SNIHostName(fromServerName)));
      builder.sslParameters(parameters);
    }
    return builder.build();
  }

  protected final ParameterException usage(String message) {
    return new ParameterException(command.commandLine(), message);
  }

  /** Without NOMAD_ADDR, a shell is for the server on this machine. */
  static boolean shellIsFor(String address, String nomadAddr) {
    return hostOf(nomadAddr.isEmpty() ? DEFAULT_ADDRESS : nomadAddr).equals(hostOf(address));
  }

  private static String hostOf(String address) {
    return withoutSlash(address).replaceFirst("^https?://", "").replace("localhost", "127.0.0.1");
  }

  private static String withoutSlash(String address) {
    return address.replaceAll("/+$", "");
  }

  private static String variable(String name) {
    return Objects.requireNonNullElse(System.getenv(name), "");
  }
}
