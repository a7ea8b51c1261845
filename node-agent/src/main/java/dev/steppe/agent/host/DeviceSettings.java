package dev.steppe.agent.host;

import dev.steppe.core.cluster.NodeDevice;
import dev.steppe.jobspec.text.Names;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * A device that an operator lists, under {@code steppe.agent.devices.ID}.
 *
 * @param name {@code vendor/type/model}
 * @param paths its device files
 */
public record DeviceSettings(
    @DefaultValue("") String name,
    @DefaultValue List<String> paths,
    @DefaultValue Map<String, String> attributes) {

  NodeDevice toDevice(String id) {
    String[] parts = name.split("/", 3);
    if (!id.matches("[\\w.:-]+")
        || parts.length < 3
        || Stream.of(parts).anyMatch(String::isBlank)) {
      throw new IllegalArgumentException(
          "The device %s needs an ID of letters, digits and _.:- and a name like vendor/type/model, not %s"
              .formatted(Names.quoted(id), Names.quoted(name)));
    }
    for (String path : paths) {
      if (!path.startsWith("/dev/")
          || !Path.of(path).normalize().toString().equals(path)
          || Files.isDirectory(Path.of(path))) {
        throw new IllegalArgumentException(
            "The paths of the device %s must be device files under /dev, not %s"
                .formatted(Names.quoted(id), Names.quoted(path)));
      }
    }
    return new NodeDevice(id, parts[0], parts[1], parts[2], attributes, paths);
  }
}
