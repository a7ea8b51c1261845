package dev.steppe.agent.cni;

import static java.util.stream.Collectors.joining;

import dev.steppe.agent.driver.NetworkNamespace;
import dev.steppe.agent.driver.StartException;
import dev.steppe.agent.hook.AllocationHook;
import dev.steppe.agent.storage.Disk;
import dev.steppe.core.cluster.Grant;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.NodeNetworks;
import dev.steppe.core.environment.Environment;
import dev.steppe.jobspec.diff.SecretMasking;
import dev.steppe.jobspec.job.Network;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Gives a group its network: the namespace that an engine makes for it, if one does, and in {@code
 * cni/NAME} mode that network's interface and address.
 */
public final class CniNetworks implements AllocationHook {
  private static final Logger log = LoggerFactory.getLogger(CniNetworks.class);

  private final Path folder;
  private final CniPlugins plugins;
  private final NetworkConfigs configs;
  private final List<AllocationHook> engines;
  private final Supplier<Node> node;
  private final Function<Subject, List<Grant.BoundPort>> ports;

  /**
   * It does not touch the node yet.
   *
   * @param engines the steps by which engines make a group's namespace
   * @param ports those that lead into a group's network
   */
  public CniNetworks(
      CniSettings settings,
      Path stateFolder,
      List<AllocationHook> engines,
      Supplier<Node> node,
      Function<Subject, List<Grant.BoundPort>> ports) {
    // Apart from the allocations' own records, so that losing one of those leaks no address.
    folder = stateFolder.resolve("cni");
    plugins = new CniPlugins(settings);
    configs = new NetworkConfigs(settings.configDir(), plugins);
    this.engines = engines;
    this.node = node;
    this.ports = ports;
  }

  /** The node's networks, each with whether it can be used. */
  public Map<String, String> attributes() {
    Map<String, String> attributes = new TreeMap<>();
    configs
        .read()
        .forEach((name, network) ->
            attributes.put(
                NodeNetworks.CNI + name, configs.problem(network).orElse(NodeNetworks.READY)));
    return attributes;
  }

  @Override
  public Optional<NetworkNamespace> setUp(Subject subject)
      throws StartException, InterruptedException {
    Optional<NetworkNamespace> held = Optional.empty();
    for (AllocationHook engine : engines) {
      held = held.isPresent() ? held : engine.setUp(subject);
    }
    Optional<String> name = subject.group().cniNetwork();
    if (name.isEmpty()) {
      return held;
    }
    CniAttachment attachment = attachment(subject.allocation().id());
    Path namespace = held.map(NetworkNamespace::path).orElseGet(attachment::ownNamespace);
    String container = held.map(NetworkNamespace::container).orElse("");
    try {
      String address = attachment.addressIn(namespace, container).orElse(null);
      if (address == null) {
        // What a crash left half made, or what belonged to a namespace that has gone.
        attachment.remove();
        address = attachment.add(namespace, container, args(subject), chain(name.get(), subject));
      }
      return Optional.of(new NetworkNamespace(namespace, container, address));
    } catch (IOException e) {
      throw StartException.recoverable(
          "Cannot join the CNI network %s: %s".formatted(name.get(), withoutSecrets(e, subject)));
    }
  }

  @Override
  public void tearDown(Subject subject) throws IOException, InterruptedException {
    try {
      attachment(subject.allocation().id()).remove();
    } catch (IOException e) {
      throw new IOException(withoutSecrets(e, subject));
    }
    for (AllocationHook engine : engines) {
      engine.tearDown(subject);
    }
  }

  /** Releases what belongs to allocations that the node no longer knows. */
  public void sweep(Predicate<UUID> known) throws IOException {
    for (Path entry : Disk.list(folder)) {
      UUID allocation = UUID.fromString(entry.getFileName().toString());
      try {
        if (!known.test(allocation)) {
          attachment(allocation).remove();
        }
      } catch (IOException e) {
        log.warn(
            "Cannot release the network of {} yet: {}",
            allocation,
            SecretMasking.scrub(String.valueOf(e.getMessage())));
      }
    }
  }

  private CniAttachment attachment(UUID allocation) {
    return new CniAttachment(allocation, folder.resolve(allocation.toString()), plugins);
  }

  private List<ObjectNode> chain(String name, Subject subject) throws IOException {
    NetworkConfigs.Chain network = configs.read().get(name);
    Optional<String> problem =
        network == null
            ? Optional.of("no file in the node's cni.config-dir has it")
            : configs.problem(network);
    if (network == null || problem.isPresent()) {
      throw new IOException(problem.orElseThrow());
    }
    for (ObjectNode plugin : network.plugins()) {
      if (plugin.at("/capabilities/portMappings").asBoolean(false)) {
        plugin.withObjectProperty("runtimeConfig").set("portMappings", portMappings(subject));
      }
    }
    return network.plugins();
  }

  private ArrayNode portMappings(Subject subject) {
    ArrayNode mappings = JsonMapper.shared().createArrayNode();
    for (Grant.BoundPort port : ports.apply(subject)) {
      for (String protocol : List.of("tcp", "udp")) {
        mappings
            .addObject()
            .put("hostIP", port.address())
            .put("hostPort", port.value())
            .put("containerPort", port.inner())
            .put("protocol", protocol);
      }
    }
    return mappings;
  }

  private String args(Subject subject) throws StartException {
    Map<String, String> args = new LinkedHashMap<>();
    args.put("IgnoreUnknown", "true");
    args.put("NOMAD_REGION", subject.job().region());
    args.put("NOMAD_NAMESPACE", subject.job().namespace());
    args.put("NOMAD_JOB_ID", subject.job().id());
    args.put("NOMAD_GROUP_NAME", subject.allocation().group());
    args.put("NOMAD_ALLOC_ID", subject.allocation().id().toString());
    // The list has no way to quote, so a name could otherwise add arguments to it.
    args.replaceAll((_, value) -> value.replaceAll("[;=]", "_"));
    for (Map.Entry<String, String> given : givenArgs(subject).entrySet()) {
      Optional<String> flaw = Network.Cni.flaw(given.getKey(), given.getValue());
      if (flaw.isPresent()) {
        throw StartException.permanent("cni.args " + flaw.get());
      }
      args.put(given.getKey(), given.getValue());
    }
    return args.entrySet().stream()
        .map(arg -> arg.getKey() + "=" + arg.getValue())
        .collect(joining(";"));
  }

  private Map<String, String> givenArgs(Subject subject) {
    Environment environment = Environment.ofGroup(subject.job(), subject.allocation(), node.get());
    Map<String, String> args = new TreeMap<>();
    subject.group().networks().stream()
        .flatMap(network -> Stream.ofNullable(network.cni()))
        .forEach(cni ->
            cni.args().forEach((name, value) -> args.put(name, environment.interpolate(value))));
    return args;
  }

  /** A plugin may quote its arguments. */
  private String withoutSecrets(IOException failure, Subject subject) {
    String message = Objects.requireNonNullElse(failure.getMessage(), failure.toString());
    for (Map.Entry<String, String> arg : givenArgs(subject).entrySet()) {
      if (SecretMasking.suggestsSecret(arg.getKey()) && !arg.getValue().isEmpty()) {
        message = message.replace(arg.getValue(), SecretMasking.MASK);
      }
    }
    return message;
  }
}
