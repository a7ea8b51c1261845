package dev.steppe.cli.role;

import dev.steppe.dev.process.SetupException;
import dev.steppe.jobspec.text.SavedText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * How a role reaches PostgreSQL. No flag takes the password, since anyone can read a command line.
 */
final class DatabaseFlags {
  static final String URL = "spring.datasource.url";
  static final String USER = "spring.datasource.username";
  static final String PASSWORD = "spring.datasource.password";
  private static final String PASSWORD_FILE = "steppe.database.password-file";

  @Option(
      names = "-database-url",
      paramLabel = "URL",
      description = "Such as jdbc:postgresql://127.0.0.1/steppe. Default: SPRING_DATASOURCE_URL.")
  @Nullable String url;

  @Option(
      names = "-database-user",
      paramLabel = "NAME",
      description = "Default: SPRING_DATASOURCE_USERNAME.")
  @Nullable String user;

  @Option(
      names = "-database-password-file",
      paramLabel = "FILE",
      description = "A file whose first line is the password. Default: SPRING_DATASOURCE_PASSWORD.")
  @Nullable Path passwordFile;

  Map<String, Object> properties() {
    var properties = new HashMap<String, Object>();
    ConfigFlags.put(properties, URL, url == null ? null : checked(url));
    ConfigFlags.put(properties, USER, user);
    ConfigFlags.put(properties, PASSWORD_FILE, passwordFile);
    return properties;
  }

  /** The role's properties, with the password that its file holds. */
  static Map<String, Object> completed(RoleSettings settings) {
    if (settings.get(URL).isEmpty()) {
      throw new SetupException(
          "Name the database with -database-url, SPRING_DATASOURCE_URL or a -config file.");
    }
    var properties = new HashMap<>(settings.properties());
    settings
        .get(PASSWORD_FILE)
        .ifPresent(file -> properties.put(PASSWORD, firstLineOf(Path.of(file))));
    return properties;
  }

  private static String checked(String url) {
    if (url.toLowerCase(Locale.ROOT).matches(".*(password=|//[^/]*@).*")) {
      throw new SetupException(
          "Other users can read -database-url, so it must hold no credentials."
              + " Use -database-password-file or SPRING_DATASOURCE_PASSWORD.");
    }
    if (!url.startsWith("jdbc:postgresql:")) {
      throw new SetupException("-database-url must start with jdbc:postgresql://");
    }
    return url;
  }

  private static String firstLineOf(Path file) {
    try {
      String text = SavedText.decode(file.toString(), Files.readAllBytes(file));
      return text.lines().findFirst().orElse("");
    } catch (IOException e) {
      throw new SetupException("Cannot read the password file " + file + ".", e);
    }
  }
}
