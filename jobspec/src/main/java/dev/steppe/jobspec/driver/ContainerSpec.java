package dev.steppe.jobspec.driver;

import dev.steppe.jobspec.job.Task;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A driver that runs an image in an engine with Docker's API. Its config is read as a {@link
 * DockerConfig}, so that the rules, the consents and the agent's code exist once.
 */
public abstract class ContainerSpec<C extends Record> extends DriverSpec<C> {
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

  ContainerSpec(String name, Class<C> configType) {
    super(name, configType, FileIsolation.IMAGE);
  }

  /** The task's container, in Docker's terms. */
  public abstract DockerConfig container(Task task);

  /** Empty for a task that is no container. */
  public static Optional<DockerConfig> containerOf(Task task) {
    return Drivers.of(task).orElse(null) instanceof ContainerSpec<?> spec
        ? Optional.of(spec.container(task))
        : Optional.empty();
  }

  /** The values of the task's config that are in the wrong form. */
  public List<DockerForms.Flaw> flaws(Task task) {
    return DockerForms.flaws(container(task));
  }

  /** The consents that the task needs, each with a key that asks for it. */
  Map<DockerPrivilege, String> needs(Task task) {
    return DockerPrivilege.neededBy(container(task));
  }

  @Override
  public void validate(Task task, ConfigContext at) {
    DockerRules.check(this, task, at);
  }

  @Override
  public final Function<Map<String, String>, List<String>> unmetNeeds(Task task) {
    Map<DockerPrivilege, String> needs = needs(task);
    List<String> added = container(task).capAdd();
    return attributes -> DockerPrivilege.refusals(name(), needs, added, attributes);
  }

  @Override
  public boolean reachesNode(Task task) {
    return DockerPrivilege.reachesNode(container(task), needs(task).keySet());
  }

  /** As in Nomad, a network that the operator made is taken to be one that others can reach. */
  @Override
  public final TaskNetwork network(Task task) {
    DockerConfig config = container(task);
    boolean routable = config.advertiseIpv6Address() || !isBuiltIn(config.networkMode());
    return new TaskNetwork(config.networkMode().isEmpty(), routable, config.portMap());
  }

  boolean isBuiltIn(String networkMode) {
    return BUILT_IN_NETWORKS.contains(networkMode);
  }

  @Override
  final boolean makesGroupNetworks() {
    return true;
  }

  @Override
  public final Map<String, Object> sidecarConfig() {
    return ENVOY;
  }

  @Override
  public final boolean runsDefaultSidecar(Task task) {
    return Stream.of("image", "load", "entrypoint", "command", "args")
        .allMatch(key -> Objects.equals(task.config().get(key), ENVOY.get(key)));
  }
}
