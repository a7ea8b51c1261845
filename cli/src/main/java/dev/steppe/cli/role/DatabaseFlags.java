package dev.steppe.cli.role;

import dev.steppe.core.text.SavedText;
import dev.steppe.dev.process.SetupException;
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
    if (url != null) {
      properties.put("spring.datasource.url", checked(url));
    } else if (System.getenv("SPRING_DATASOURCE_URL") == null) {
      throw new SetupException("Name the database with -database-url or SPRING_DATASOURCE_URL.");
    }
    if (user != null) {
      properties.put("spring.datasource.username", user);
    }
    if (passwordFile != null) {
      properties.put("spring.datasource.password", firstLineOf(passwordFile));
    }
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
