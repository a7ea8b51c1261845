package dev.steppe.cli.tls;

import dev.steppe.agent.tls.Credential;
import dev.steppe.dev.process.SetupException;
import dev.steppe.jobspec.text.Names;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Saves a new certificate and its key in the current folder, and overwrites nothing. */
@SuppressWarnings("NullAway.Init") // Picocli fills the fields.
@Command(sortOptions = false)
abstract class CredentialCommand implements Callable<Integer> {
  private static final int MOST_DAYS = 36_500;

  @Spec CommandSpec spec;

  @Option(
      names = "-domain",
      paramLabel = "NAME",
      description = "Part of the files' names. Default: steppe.")
  String domain = "steppe";

  @Option(
      names = "-dir",
      paramLabel = "DIR",
      description = "Where the files are. Default: the current folder.")
  Path folder = Path.of("");

  /** The files' names, without their endings. */
  abstract String stem();

  abstract Credential create();

  @Override
  public final Integer call() {
    requireHostName("-domain", domain);
    Credential made = create();
    Path certificate = folder.resolve(stem() + ".pem");
    Path key = folder.resolve(stem() + "-key.pem");
    for (Path file : List.of(certificate, key)) {
      if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
        throw new SetupException("%s exists already. Move it away first.".formatted(file));
      }
    }
    save(key, made.keyPem(), "rw-------");
    save(certificate, made.certificatePem(), "rw-r--r--");
    spec.commandLine()
        .getOut()
        .printf(
            "Saved the certificate to %s, and its key to %s.%nIt expires at %s.%n",
            certificate, key, made.certificate().getNotAfter().toInstant());
    return 0;
  }

  final String authorityStem() {
    return domain + "-agent-ca";
  }

  static Instant after(int days) {
    if (days < 1 || days > MOST_DAYS) {
      throw new SetupException("-days must be from 1 to %d.".formatted(MOST_DAYS));
    }
    return Instant.now().plus(Duration.ofDays(days));
  }

  static void requireHostName(String flag, String name) {
    if (!name.matches("(\\*\\.)?[A-Za-z0-9]([A-Za-z0-9.-]{0,251}[A-Za-z0-9])?")) {
      throw new SetupException(
          "%s takes letters, digits, dots and dashes, not %s.".formatted(flag, Names.quoted(name)));
    }
  }

  private static void save(Path file, String text, String permissions) {
    try {
      Files.createFile(
          file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions)));
      Files.writeString(file, text);
    } catch (IOException e) {
      throw new SetupException(
          "Cannot write %s (%s).".formatted(file, e.getClass().getSimpleName()), e);
    }
  }
}
