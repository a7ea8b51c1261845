package dev.steppe.jobspec.driver;

import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a container may do only where the node allows it. Placement asks of the job's text, and the
 * node asks again once references are filled in.
 */
public enum DockerPrivilege {
  PRIVILEGED,
  VOLUMES,
  HOST_NETWORK,
  HOST_NAMESPACES,
  DEVICES,
  RUNTIMES;

  /** What every container has unless it drops them: Docker's own list, less raw sockets. */
  public static final List<String> DEFAULT_CAPABILITIES =
      List.of(
          "AUDIT_WRITE",
          "CHOWN",
          "DAC_OVERRIDE",
          "FOWNER",
          "FSETID",
          "KILL",
          "MKNOD",
          "NET_BIND_SERVICE",
          "SETFCAP",
          "SETGID",
          "SETPCAP",
          "SETUID",
          "SYS_CHROOT");

  private static final Set<String> OWN_NAMESPACE = Set.of("", "private", "shareable", "none");

  /** The attribute that lists the capabilities that a node allows the driver. */
  public static String capabilitiesAttribute(String driver) {
    return "driver." + driver + ".caps";
  }

  /** The node's attribute that is {@code true} where the driver is allowed this. */
  public String attribute(String driver) {
    return "driver.%s.%s.enabled".formatted(driver, name().toLowerCase(Locale.ROOT));
  }

  /** Says that this is what a key lacks. */
  public String refusal(String driver, String key) {
    return "%s needs \"%s\" in the node's %s.allow"
        .formatted(key, name().toLowerCase(Locale.ROOT).replace('_', '-'), driver);
  }

  /** Whether a node with these attributes allows this. */
  public boolean isGivenBy(String driver, Map<String, String> attributes) {
    return "true".equals(attributes.get(attribute(driver)));
  }

  /** Why a node with these attributes will not run the config; nothing if it will. */
  static List<String> refusals(
      String driver,
      Map<DockerPrivilege, String> needs,
      List<String> added,
      Map<String, String> attributes) {
    Stream<String> consents =
        needs.entrySet().stream()
            .filter(need -> !need.getKey().isGivenBy(driver, attributes))
            .map(need -> need.getKey().refusal(driver, need.getValue()));
    List<String> allowed =
        List.of(attributes.getOrDefault(capabilitiesAttribute(driver), "").split(",", -1));
    Stream<String> capabilities =
        added.stream()
            .filter(name -> !name.contains("${"))
            .map(DockerPrivilege::capability)
            .filter(name -> !DEFAULT_CAPABILITIES.contains(name))
            .filter(name -> !allowed.contains(name) && !allowed.contains("ALL"))
            .map(
                name -> "cap_add needs \"%s\" in the node's %s.allow-caps".formatted(name, driver));
    return Stream.concat(consents, capabilities).toList();
  }

  /** Whether the config may need any consent but that to the node's network. */
  static boolean reachesNode(DockerConfig config, Set<DockerPrivilege> needs) {
    Stream<String> sources =
        Stream.concat(
            config.volumes().stream().map(bind -> bind.split(":", 2)[0]),
            config.mount().stream().map(DockerMount::source));
    return needs.stream().anyMatch(need -> need != HOST_NETWORK)
        || !config.capAdd().stream()
            .map(DockerPrivilege::capability)
            .allMatch(DEFAULT_CAPABILITIES::contains)
        || config.networkMode().contains("${")
        || sources.anyMatch(DockerPrivilege::mayLeaveAllocation);
  }

  /**
   * A source starts at the task's folder, one below the allocation's. A reference may be anything.
   */
  private static boolean mayLeaveAllocation(String source) {
    return source.contains("${")
        || Stream.of(source.split("/", -1)).filter(".."::equals).count() > 1;
  }

  /** A capability's name, in the one spelling that is compared. */
  public static String capability(String name) {
    return name.strip().toUpperCase(Locale.ROOT).replaceFirst("^CAP_", "");
  }

  static Map<DockerPrivilege, String> neededBy(DockerConfig config) {
    Map<DockerPrivilege, String> needs = new EnumMap<>(DockerPrivilege.class);
    PRIVILEGED.need(needs, "privileged", config.privileged());
    PRIVILEGED.need(
        needs,
        "security_opt",
        config.securityOpt().stream().anyMatch(option -> !option.startsWith("no-new-privileges")));
    VOLUMES.need(
        needs,
        "volumes",
        config.volumes().stream()
            .anyMatch(bind -> bind.startsWith("/") || !config.volumeDriver().isEmpty()));
    VOLUMES.need(needs, "mount", config.mount().stream().anyMatch(DockerPrivilege::leavesTheTask));
    HOST_NETWORK.need(needs, "network_mode", config.networkMode().equals("host"));
    HOST_NAMESPACES.need(needs, "network_mode", config.networkMode().startsWith("container:"));
    sharedNamespace(config).ifPresent(key -> HOST_NAMESPACES.need(needs, key, true));
    DEVICES.need(needs, "devices", !config.devices().isEmpty());
    RUNTIMES.need(needs, "runtime", !Set.of("", "runc").contains(config.runtime()));
    return needs;
  }

  private void need(Map<DockerPrivilege, String> needs, String key, boolean needed) {
    if (needed) {
      needs.putIfAbsent(this, key);
    }
  }

  /** A named volume counts: it is shared by name, and its options can name any path. */
  private static boolean leavesTheTask(DockerMount mount) {
    return mount.type().equals("volume")
        || (mount.type().equals("bind") && mount.source().startsWith("/"));
  }

  private static Optional<String> sharedNamespace(DockerConfig config) {
    return Stream.of(
            Map.entry("pid_mode", config.pidMode()),
            Map.entry("ipc_mode", config.ipcMode()),
            Map.entry("uts_mode", config.utsMode()),
            Map.entry("userns_mode", config.usernsMode()),
            Map.entry("cgroupns", config.cgroupns()))
        .filter(mode -> !OWN_NAMESPACE.contains(mode.getValue()))
        .map(Map.Entry::getKey)
        .findFirst();
  }
}
