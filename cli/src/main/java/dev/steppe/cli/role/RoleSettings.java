package dev.steppe.cli.role;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steppe.dev.process.SetupException;
import dev.steppe.jobspec.text.SavedText;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.core.env.Environment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.io.ByteArrayResource;
import org.yaml.snakeyaml.error.MarkedYAMLException;

/** A role's Spring properties. Flags win over the environment, which wins over the file. */
public final class RoleSettings {
  private final StandardEnvironment environment = new StandardEnvironment();
  private final Map<String, Object> properties;

  public RoleSettings(Map<String, Object> flags, @Nullable Path file) {
    properties = new LinkedHashMap<>(flags);
    environment.getPropertySources().addFirst(new MapPropertySource("role", properties));
    if (file != null) {
      // Roles put what they are given above the environment, so drop what that overrides.
      Map<String, Object> saved = read(file);
      KnownSettings.check(file, saved.keySet());
      Iterable<ConfigurationPropertySource> above =
          ConfigurationPropertySources.from(environment.getPropertySources());
      saved.keySet().removeIf(key -> isSet(above, key));
      properties.putAll(saved);
    }
    ConfigurationPropertySources.attach(environment);
  }

  /** What to start the role with. */
  public Map<String, Object> properties() {
    return properties;
  }

  Environment environment() {
    return environment;
  }

  public Optional<String> get(String name) {
    return Optional.ofNullable(environment.getProperty(name)).filter(value -> !value.isEmpty());
  }

  /** A list is overridden as a whole. */
  private static boolean isSet(Iterable<ConfigurationPropertySource> sources, String key) {
    var name = ConfigurationPropertyName.adapt(key.replaceFirst("\\[\\d+]$", ""), '.');
    for (ConfigurationPropertySource source : sources) {
      if (source.getConfigurationProperty(name) != null) {
        return true;
      }
    }
    return false;
  }

  private static Map<String, Object> read(Path file) {
    String name = file.toString();
    if (!name.matches(".*\\.(ya?ml|properties)")) {
      throw new SetupException(
          "The name of %s must end in .yaml, .yml or .properties.".formatted(file));
    }
    try {
      String text = SavedText.decode(name, Files.readAllBytes(file));
      return name.endsWith(".properties") ? fromProperties(text) : fromYaml(text);
    } catch (IOException e) {
      throw new SetupException("Cannot read the configuration file " + file + ".", e);
    } catch (MarkedYAMLException e) {
      // Its own message quotes the line, which may hold a password.
      throw new SetupException(
          "%s:%d: %s.".formatted(file, e.getProblemMark().getLine() + 1, e.getProblem()));
    }
  }

  private static Map<String, Object> fromProperties(String text) throws IOException {
    var parsed = new Properties();
    parsed.load(new StringReader(text));
    var values = new LinkedHashMap<String, Object>();
    parsed.stringPropertyNames().forEach(key -> values.put(key, parsed.getProperty(key)));
    return values;
  }

  private static Map<String, Object> fromYaml(String text) throws IOException {
    var values = new LinkedHashMap<String, Object>();
    var resource = new ByteArrayResource(text.getBytes(UTF_8));
    for (PropertySource<?> document : new YamlPropertySourceLoader().load("file", resource)) {
      for (String key : ((MapPropertySource) document).getPropertyNames()) {
        values.put(key, Objects.requireNonNullElse(document.getProperty(key), ""));
      }
    }
    return values;
  }
}
