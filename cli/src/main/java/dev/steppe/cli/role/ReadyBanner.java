package dev.steppe.cli.role;

import dev.steppe.dev.vault.LocalVault;
import java.net.URI;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** What {@code steppe dev} prints when it is ready. */
final class ReadyBanner {
  private static final int USUAL_PORT = 4646;

  private ReadyBanner() {}

  static String text(URI server, URI consul, @Nullable LocalVault vault, Path log, boolean acl) {
    return """
    Steppe is ready at %1$s

      Dashboard  %1$s/ui
      API docs   %1$s/swagger-ui.html
      Consul     %2$s%5$s
      Log        %3$s

    Try this in another terminal:

    %4$s
    Ctrl-C stops everything.
    """
        .formatted(
            server,
            consul,
            log,
            (acl ? signingIn(server) : suggestions(server)).indent(2),
            vault == null
                ? ""
                : "\n  Vault      %s, with the token in %s"
                    .formatted(vault.address(), vault.rootTokenFile()));
  }

  private static String signingIn(URI server) {
    return export(server)
        + "steppe acl bootstrap    # once; it prints the first token\nexport NOMAD_TOKEN=...  # that token's secret\n";
  }

  private static String export(URI server) {
    return server.getPort() == USUAL_PORT ? "" : "export NOMAD_ADDR=" + server + "\n";
  }

  private static String suggestions(URI server) {
    String export = export(server);
    // The launcher names itself and its folder; without it there are no examples to point at.
    String home = System.getProperty("steppe.home");
    String launcher = System.getProperty("steppe.launcher");
    if (home == null || launcher == null) {
      return export + "steppe node status";
    }
    return export
        + """
        %1$s job plan %2$s
        %1$s job run %2$s
        %1$s job status hello
        """
            .formatted(
                asTyped(Path.of(launcher)),
                asTyped(Path.of(home, "examples", "hello.nomad.hcl")).replaceFirst("^\\./", ""));
  }

  /** The path as the user would type it into a shell in the current folder. */
  private static String asTyped(Path path) {
    Path here = Path.of("").toAbsolutePath();
    String text = path.startsWith(here) ? "./" + here.relativize(path) : path.toString();
    return text.matches("[\\w./-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }
}
