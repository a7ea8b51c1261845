package dev.steppe.cli.client.access;

import dev.steppe.wire.cluster.NamespaceRequest;
import dev.steppe.wire.cluster.NamespaceView;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that limit a namespace. Each replaces its setting, and an empty value removes it. */
final class FenceFlags {
  @Option(
      names = "-quota",
      paramLabel = "NAME",
      description = "The quota that its jobs count against.")
  @Nullable String quota;

  @Option(
      names = "-default-pool",
      paramLabel = "NAME",
      description = "The pool of jobs that name none.")
  @Nullable String defaultPool;

  @Option(
      names = "-allowed-pools",
      paramLabel = "A,B",
      description = "The only pools besides the default. A name may hold *.")
  @Nullable String allowedPools;

  @Option(
      names = "-denied-pools",
      paramLabel = "A,B",
      description = "Pools that it may not use. A name may hold *.")
  @Nullable String deniedPools;

  @Option(
      names = "-enabled-drivers",
      paramLabel = "A,B",
      description = "The only drivers that it may use.")
  @Nullable String enabledDrivers;

  @Option(
      names = "-disabled-drivers",
      paramLabel = "A,B",
      description = "Drivers that it may not use.")
  @Nullable String disabledDrivers;

  @Option(
      names = "-enabled-network-modes",
      paramLabel = "A,B",
      description = "The only network modes that it may use.")
  @Nullable String enabledModes;

  @Option(
      names = "-disabled-network-modes",
      paramLabel = "A,B",
      description = "Network modes that it may not use.")
  @Nullable String disabledModes;

  NamespaceRequest request(NamespaceView now, String description, Map<String, String> meta) {
    NamespaceView.NamespaceCapabilities had = capabilitiesOf(now);
    Map<String, Object> capabilities =
        Map.of(
            "EnabledTaskDrivers",
            list(enabledDrivers, had.enabledTaskDrivers()),
            "DisabledTaskDrivers",
            list(disabledDrivers, had.disabledTaskDrivers()),
            "EnabledNetworkModes",
            list(enabledModes, had.enabledNetworkModes()),
            "DisabledNetworkModes",
            list(disabledModes, had.disabledNetworkModes()));
    return new NamespaceRequest(
        now.name(),
        description,
        meta,
        quota == null ? now.quota() : quota,
        capabilities,
        pools(poolsOf(now)),
        null,
        null);
  }

  /** The limits that a namespace has, by label. */
  static Map<String, String> describe(NamespaceView namespace) {
    NamespaceView.NamespacePools pools = poolsOf(namespace);
    NamespaceView.NamespaceCapabilities capabilities = capabilitiesOf(namespace);
    List<String> allowed = pools.allowed();
    Map<String, String> lines = new LinkedHashMap<>();
    lines.put("Quota", Objects.toString(namespace.quota(), ""));
    lines.put("Default Pool", pools.defaultPool());
    lines.put(
        "Allowed Pools",
        allowed == null ? "" : allowed.isEmpty() ? "only the default" : String.join(", ", allowed));
    lines.put("Denied Pools", String.join(", ", pools.denied()));
    lines.put("Enabled Drivers", String.join(", ", capabilities.enabledTaskDrivers()));
    lines.put("Disabled Drivers", String.join(", ", capabilities.disabledTaskDrivers()));
    lines.put("Enabled Network Modes", String.join(", ", capabilities.enabledNetworkModes()));
    lines.put("Disabled Network Modes", String.join(", ", capabilities.disabledNetworkModes()));
    lines.values().removeIf(String::isEmpty);
    return lines;
  }

  private Map<String, Object> pools(NamespaceView.NamespacePools had) {
    Map<String, Object> pools =
        new HashMap<>(
            Map.of(
                "Default",
                Objects.requireNonNullElse(defaultPool, had.defaultPool()),
                "Denied",
                list(deniedPools, had.denied())));
    List<String> allowed =
        allowedPools == null
            ? had.allowed()
            : allowedPools.isBlank() ? null : list(allowedPools, List.of());
    if (allowed != null) {
      pools.put("Allowed", allowed);
    }
    return pools;
  }

  private static NamespaceView.NamespacePools poolsOf(NamespaceView namespace) {
    return Objects.requireNonNullElse(
        namespace.nodePoolConfiguration(), new NamespaceView.NamespacePools("", null, List.of()));
  }

  private static NamespaceView.NamespaceCapabilities capabilitiesOf(NamespaceView namespace) {
    return Objects.requireNonNullElse(
        namespace.capabilities(),
        new NamespaceView.NamespaceCapabilities(List.of(), List.of(), List.of(), List.of()));
  }

  private static List<String> list(@Nullable String given, List<String> had) {
    return given == null
        ? had
        : Stream.of(given.split(",")).map(String::strip).filter(name -> !name.isEmpty()).toList();
  }
}
