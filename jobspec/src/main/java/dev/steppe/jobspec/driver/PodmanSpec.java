package dev.steppe.jobspec.driver;

import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.schema.BlockType;
import dev.steppe.jobspec.schema.Defaults;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs an image in a container of Podman's API service. */
public final class PodmanSpec extends ContainerSpec<PodmanConfig> {
  public static final PodmanSpec INSTANCE = new PodmanSpec();

  /** The keys that mean what Docker's of the same name do. */
  private static final Set<String> AS_IN_DOCKER =
      Set.of(
          """
          imagePullTimeout forcePull authSoftFail command args entrypoint hostname labels init tty
          ports portMap networkMode ipv4Address ipv6Address extraHosts volumes readonlyRootfs
          privileged capAdd capDrop ipcMode sysctl ulimit pidsLimit cpuHardLimit cpuCfsPeriod
          oomScoreAdj\
          """
              .split("\\s"));

  /** Others act on the node: {@code U} changes owners, and an overlay's folders may be anywhere. */
  private static final Pattern HARMLESS_VOLUME_OPTION =
      Pattern.compile("r[ow]|[zZ]|(no)?exec|nosuid|nodev|r?(bind|private|slave)|.*\\$\\{.*");

  private static final Pattern OTHER_TRANSPORT =
      Pattern.compile(
          "(oci|oci-archive|docker-archive|docker-daemon|containers-storage|dir|sif|tarball):(?!\\d+/).*");
  private static final Pattern DEVICE = Pattern.compile("(/[^:]+)(?::(/[^:]+))?(?::([rwm]+))?");

  private PodmanSpec() {
    super("podman", PodmanConfig.class);
  }

  @Override
  public DockerConfig container(Task task) {
    PodmanConfig config = config(task);
    Map<String, Object> values = renamed(config);
    AS_IN_DOCKER.forEach(name -> values.put(name, schema().named(name).get(config)));
    DockerConfig defaults = Defaults.of(DockerConfig.class);
    return (DockerConfig)
        BlockType.of(defaults)
            .create(field ->
                values.containsKey(field.name()) ? values.get(field.name()) : field.get(defaults));
  }

  private static Map<String, Object> renamed(PodmanConfig config) {
    Map<String, Object> values = new HashMap<>();
    values.put("image", config.image().replaceFirst("^docker://", ""));
    values.put("workDir", config.workingDir());
    values.put("usernsMode", config.userns());
    values.put("shmSize", DockerForms.bytes(config.shmSize()).orElse(0L));
    values.put("devices", config.devices().stream().map(PodmanSpec::device).toList());
    List<String> security = new ArrayList<>(config.securityOpt());
    config.selinuxOpts().forEach(option -> security.add("label=" + option));
    if (!config.apparmorProfile().isEmpty()) {
      security.add("apparmor=" + config.apparmorProfile());
    }
    values.put("securityOpt", security);
    if (config.auth() != null) {
      values.put(
          "auth",
          new DockerConfig.Auth(config.auth().username(), config.auth().password(), "", ""));
    }
    if (config.logging() != null && config.logging().driver().equals("journald")) {
      values.put("logging", new DockerConfig.Logging("journald", "", config.logging().options()));
    }
    return values;
  }

  private static DockerConfig.HostDevice device(String written) {
    Matcher parts = DEVICE.matcher(written);
    return parts.matches()
        ? new DockerConfig.HostDevice(
            parts.group(1),
            Objects.toString(parts.group(2), ""),
            Objects.toString(parts.group(3), ""))
        : new DockerConfig.HostDevice(written, "", "");
  }

  @Override
  public List<DockerForms.Flaw> flaws(Task task) {
    PodmanConfig config = config(task);
    List<DockerForms.Flaw> flaws = new ArrayList<>(super.flaws(task));
    if (OTHER_TRANSPORT.matcher(config.image()).matches()) {
      flaws.add(DockerForms.flaw("image", config.image(), "name an image in a registry"));
    }
    if (config.networkMode().startsWith("task:")) {
      flaws.add(
          DockerForms.flaw(
              "network_mode",
              config.networkMode(),
              "be left out, so that the tasks share their group's bridge network"));
    }
    config.devices().stream()
        .filter(DEVICE.asMatchPredicate().negate())
        .forEach(device ->
            flaws.add(DockerForms.flaw("devices", device, "hold PATH[:TARGET][:PERMISSIONS]")));
    config.tmpfs().stream()
        .filter(path -> !path.startsWith("/"))
        .forEach(path -> flaws.add(DockerForms.flaw("tmpfs", path, "hold absolute paths")));
    size("shm_size", config.shmSize(), flaws);
    size("memory_reservation", config.memoryReservation(), flaws);
    size("memory_swap", config.memorySwap().equals("-1") ? "" : config.memorySwap(), flaws);
    // The option "path" would let a job write to any file of the node.
    PodmanConfig.LogDriver logging = config.logging();
    if (logging != null) {
      logging.options().keySet().stream()
          .filter(name -> !name.equals("tag") || !logging.driver().equals("journald"))
          .forEach(name ->
              flaws.add(DockerForms.flaw("logging", name, "have no option but journald's tag")));
    }
    return flaws;
  }

  private static void size(String key, String value, List<DockerForms.Flaw> flaws) {
    if (!value.isEmpty() && DockerForms.bytes(value).isEmpty()) {
      flaws.add(DockerForms.flaw(key, value, "be a size such as \"64m\""));
    }
  }

  @Override
  Map<DockerPrivilege, String> needs(Task task) {
    PodmanConfig config = config(task);
    Map<DockerPrivilege, String> needs = super.needs(task);
    needs.replace(DockerPrivilege.HOST_NAMESPACES, "userns_mode", "userns");
    if (config.securityOpt().isEmpty()) {
      needs.replace(
          DockerPrivilege.PRIVILEGED,
          "security_opt",
          config.selinuxOpts().isEmpty() ? "apparmor_profile" : "selinux_opts");
    }
    // Such as ns:PATH, and the options with which pasta reaches the node's loopback.
    if (config.networkMode().contains(":")) {
      needs.putIfAbsent(DockerPrivilege.HOST_NAMESPACES, "network_mode");
    }
    if (!volumeOptions(config).allMatch(HARMLESS_VOLUME_OPTION.asMatchPredicate())) {
      needs.putIfAbsent(DockerPrivilege.VOLUMES, "volumes");
    }
    return needs;
  }

  private static Stream<String> volumeOptions(PodmanConfig config) {
    return config.volumes().stream()
        .flatMap(volume -> Stream.of(volume.split(":", 3)).skip(2))
        .flatMap(options -> Stream.of(options.split(",")));
  }

  @Override
  public boolean reachesNode(Task task) {
    return super.reachesNode(task)
        || config(task).volumes().stream().anyMatch(volume -> volume.contains("${"));
  }

  @Override
  boolean isBuiltIn(String networkMode) {
    return super.isBuiltIn(networkMode)
        || networkMode.matches("(slirp4netns|pasta|private|bridge)(:.*)?");
  }
}
