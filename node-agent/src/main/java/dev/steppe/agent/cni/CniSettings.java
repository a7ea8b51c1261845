package dev.steppe.agent.cni;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Where a node keeps CNI, under {@code steppe.agent.cni}.
 *
 * @param configDir has a file for each network
 * @param path the folders of the plugins
 * @param timeout for one call of one plugin
 */
public record CniSettings(
    @DefaultValue("/opt/cni/config") Path configDir,
    @DefaultValue({"/opt/cni/bin", "/usr/lib/cni", "/usr/libexec/cni"}) List<String> path,
    @DefaultValue("1m") Duration timeout) {

  public CniSettings {
    if (timeout.toSeconds() < 1) {
      throw new IllegalArgumentException("steppe.agent.cni.timeout must be at least 1s");
    }
  }

  List<Path> folders() {
    return path.stream().map(folder -> Path.of(folder).toAbsolutePath()).toList();
  }
}
