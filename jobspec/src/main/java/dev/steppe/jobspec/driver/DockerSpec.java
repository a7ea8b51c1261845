package dev.steppe.jobspec.driver;

import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.schema.BlockBuilder;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Runs an image in a container of a Docker engine. */
public final class DockerSpec extends DriverSpec<DockerConfig> {
  public static final DockerSpec INSTANCE = new DockerSpec();

  private static final Set<String> BUILT_IN_NETWORKS =
      Set.of("", "default", "bridge", "host", "none");
  private static final Map<String, Object> ENVOY =
      new TreeMap<>(
          Map.of(
              "image",
              "${meta.connect.sidecar_image}",
              "args",
              List.of(
                  "-c",
                  "${NOMAD_SECRETS_DIR}/envoy_bootstrap.json",
                  "-l",
                  "${meta.connect.log_level}",
                  "--concurrency",
                  "${meta.connect.proxy_concurrency}",
                  "--disable-hot-restart")));

  private DockerSpec() {
    super("docker", DockerConfig.class, FileIsolation.IMAGE);
  }

  @Override
  void mergeAliases(BlockBuilder config) {
    config.set(
        "mount",
        Stream.concat(config.blocks("mount").stream(), config.blocks("mounts").stream()).toList());
  }

  @Override
  public void validate(Task task, ConfigContext at) {
    DockerRules.check(task, config(task), at);
  }

  @Override
  public Function<Map<String, String>, List<String>> unmetNeeds(Task task) {
    DockerConfig config = config(task);
    return attributes -> DockerPrivilege.refusals(config, attributes);
  }

  @Override
  public boolean reachesNode(Task task) {
    return DockerPrivilege.reachesNode(config(task));
  }

  /** As in Nomad, a network that the operator made is taken to be one that others can reach. */
  @Override
  public TaskNetwork network(Task task) {
    DockerConfig config = config(task);
    boolean routable =
        config.advertiseIpv6Address() || !BUILT_IN_NETWORKS.contains(config.networkMode());
    return new TaskNetwork(config.networkMode().isEmpty(), routable, config.portMap());
  }

  @Override
  boolean makesGroupNetworks() {
    return true;
  }

  @Override
  public Map<String, Object> sidecarConfig() {
    return ENVOY;
  }

  @Override
  public boolean runsDefaultSidecar(Task task) {
    return Stream.of("image", "load", "entrypoint", "command", "args")
        .allMatch(key -> Objects.equals(task.config().get(key), ENVOY.get(key)));
  }
}
