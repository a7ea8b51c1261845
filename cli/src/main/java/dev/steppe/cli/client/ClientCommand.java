package dev.steppe.cli.client;

import dev.steppe.cli.client.output.HintFlags;
import dev.steppe.cli.client.output.Screen;
import dev.steppe.client.CertificateAuthority;
import dev.steppe.client.Servers;
import dev.steppe.client.SteppeClient;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** What every client command shares: which server to ask, and how to print. */
@SuppressWarnings("NullAway.Init") // Picocli fills the fields.
@Command(sortOptions = false, abbreviateSynopsis = true, usageHelpWidth = 100)
public abstract class ClientCommand implements Callable<Integer> {
  protected static final String DEFAULT_ADDRESS = "http://127.0.0.1:4646";

  private static final int LAST = 100;

  @Spec CommandSpec spec;

  @Option(
      names = "-address",
      order = LAST,
      paramLabel = "URL",
      description =
          "Servers, separated by commas, or consul://steppe. Default: $NOMAD_ADDR, or http://127.0.0.1:4646.")
  @Nullable String address;

  @Option(
      names = "-ca-cert",
      order = LAST,
      paramLabel = "FILE",
      description = "The authority of the servers' certificates. Default: $NOMAD_CACERT.")
  @Nullable String authority;

  @Option(
      names = "-namespace",
      order = LAST,
      paramLabel = "NAME",
      description = "Default: $NOMAD_NAMESPACE, or default.")
  @Nullable String namespace;

  @Option(
      names = "-region",
      order = LAST,
      paramLabel = "NAME",
      description = "Default: $NOMAD_REGION.")
  @Nullable String region;

  @Option(
      names = "-token",
      order = LAST,
      paramLabel = "SECRET",
      description = "Default: $NOMAD_TOKEN.")
  @Nullable String token;

  @Option(names = "-verbose", order = LAST, description = "Show more, and whole IDs.")
  boolean verbose;

  @Option(names = "-no-color", order = LAST, description = "Never use colour. So does $NO_COLOR.")
  boolean noColour;

  @Option(
      names = "-force-color",
      order = LAST,
      description = "Use colour even when not on a terminal.")
  boolean forceColour;

  /** Set before {@link #run}. */
  protected SteppeClient api;

  protected Screen screen;

  /** Does the work, and returns the exit code. */
  protected abstract int run() throws InterruptedException;

  @Override
  public final Integer call() throws InterruptedException {
    api =
        new SteppeClient(
            new Servers(
                addresses(),
                new CertificateAuthority(setting(authority, "NOMAD_CACERT").orElse("")),
                new ConsulDiscovery(System.getenv())),
            setting(namespace, "NOMAD_NAMESPACE").orElse(""),
            setting(region, "NOMAD_REGION").orElse(""),
            setting(token, "NOMAD_TOKEN").orElse(""));
    boolean terminal = Screen.onTerminal();
    boolean refused = noColour || isSet("NO_COLOR") || isSet("NOMAD_CLI_NO_COLOR");
    boolean colour = forceColour || (!refused && (terminal || isSet("NOMAD_CLI_FORCE_COLOR")));
    CommandLine command = spec.commandLine();
    screen = new Screen(command.getOut(), command.getErr(), colour, terminal, verbose, hintFlags());
    return run();
  }

  private String addresses() {
    return setting(address, "NOMAD_ADDR").orElse(DEFAULT_ADDRESS);
  }

  private HintFlags hintFlags() {
    List<String> servers =
        Stream.concat(
                Stream.ofNullable(address).map("-address="::concat),
                Stream.ofNullable(authority).map("-ca-cert="::concat))
            .toList();
    return new HintFlags(servers, addresses(), setting(null, "NOMAD_NAMESPACE").orElse("default"));
  }

  private static Optional<String> setting(@Nullable String flag, String variable) {
    return Optional.ofNullable(flag)
        .or(() -> Optional.ofNullable(System.getenv(variable)))
        .filter(value -> !value.isEmpty());
  }

  private static boolean isSet(String variable) {
    return setting(null, variable).isPresent();
  }
}
