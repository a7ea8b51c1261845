package dev.steppe.cli.importing;

import static dev.steppe.cli.importing.NomadCluster.path;

import dev.steppe.cli.importing.ImportItem.Label;
import dev.steppe.cli.importing.ImportItem.State;
import dev.steppe.client.ApiException;
import dev.steppe.client.ClientException;
import dev.steppe.client.SteppeClient;
import dev.steppe.client.VariablesApi;
import dev.steppe.client.VolumesApi;
import dev.steppe.core.acl.Permissions;
import dev.steppe.jobspec.hcl.source.Source;
import dev.steppe.wire.acl.PolicyRequest;
import dev.steppe.wire.acl.RoleRequest;
import dev.steppe.wire.acl.RoleView;
import dev.steppe.wire.cluster.NamespaceRequest;
import dev.steppe.wire.cluster.NamespaceView;
import dev.steppe.wire.json.WireJson;
import dev.steppe.wire.node.NodePoolRequest;
import dev.steppe.wire.node.NodePoolView;
import dev.steppe.wire.node.NodeStub;
import dev.steppe.wire.variable.VariableRequest;
import dev.steppe.wire.variable.VariableView;
import dev.steppe.wire.volume.CsiVolumeSpec;
import dev.steppe.wire.volume.CsiVolumeView;
import dev.steppe.wire.volume.HostVolumeSpec;
import dev.steppe.wire.volume.VolumeStub;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Compares all that Nomad stores, except jobs, with what Steppe has. */
record NomadObjects(NomadCluster nomad, SteppeClient api) {
  private static final Set<String> BUILT_IN_POOLS = Set.of("all", "default");

  List<ImportItem> pools() {
    return each(
        "node pool",
        nomad.list("node/pools").stream()
            .filter(pool -> !BUILT_IN_POOLS.contains(pool.path("Name").asString()))
            .toList(),
        "Name",
        this::pool);
  }

  List<ImportItem> namespaces() {
    return each("namespace", nomad.list("namespaces"), "Name", this::namespace);
  }

  List<ImportItem> policies() {
    return each("policy", nomad.list("acl/policies"), "Name", (label, _) -> policy(label));
  }

  List<ImportItem> roles() {
    return each("role", nomad.list("acl/roles"), "Name", this::role);
  }

  List<ImportItem> variables(String namespace, Predicate<String> wanted) {
    return each(
        "variable",
        nomad.list(path("vars?namespace=%s", namespace)).stream()
            .filter(stub -> wanted.test(stub.path("Path").asString()))
            .toList(),
        "Path",
        (label, _) -> variable(label));
  }

  List<ImportItem> csiVolumes(String namespace) {
    return each(
        "CSI volume",
        nomad.list(path("volumes?type=csi&namespace=%s", namespace)),
        "ID",
        (label, _) -> csiVolume(label));
  }

  List<ImportItem> hostVolumes(String namespace) {
    // A Nomad without dynamic host volumes answers this with an empty list.
    return each(
        "host volume",
        nomad.list(path("volumes?type=host&namespace=%s", namespace)),
        "Name",
        this::hostVolume);
  }

  static List<ImportItem> each(
      String kind,
      List<JsonNode> listed,
      String nameField,
      BiFunction<Label, JsonNode, ImportItem> examination) {
    return listed.stream()
        .map(stub ->
            new Label(kind, stub.path("Namespace").asString(""), stub.path(nameField).asString())
                .examine(label -> examination.apply(label, stub)))
        .toList();
  }

  private ImportItem pool(Label label, JsonNode there) {
    JsonNode lifetime = ((ObjectNode) there).remove("NodeIdentityTTL");
    var pool = as(there, NodePoolRequest.class);
    // A node that joins makes its pool, with nothing in it.
    Optional<NodePoolView> here = api.nodes().pool(label.name()).find();
    boolean blank =
        here.filter(it -> it.description().isEmpty() && it.meta().isEmpty()).isPresent();
    return compare(label, pool, here, blank, () -> api.nodes().applyPool(pool))
        .noting(
            lifetime == null || lifetime.asLong(0) == Duration.ofDays(1).toNanos()
                ? List.of()
                : List.of("Its node_identity_ttl has no equal, and is left out."));
  }

  private ImportItem namespace(Label label, JsonNode there) {
    var namespace = as(there, NamespaceRequest.class);
    Optional<NamespaceView> here = api.cluster().namespace(label.name()).find();
    if (here.isPresent() && isAsInstalled("Default shared namespace", namespace)) {
      return label.is(State.SAME, () -> {});
    }
    boolean blank = here.filter(it -> isAsInstalled("The default namespace.", it)).isPresent();
    return compare(label, namespace, here, blank, () -> api.cluster().applyNamespace(namespace));
  }

  private static boolean isAsInstalled(String description, Record namespace) {
    var installed =
        new NamespaceRequest("default", description, null, null, null, null, null, null);
    return differences(installed, namespace).isEmpty();
  }

  private ImportItem policy(Label label) {
    var policy = as(nomad.get(path("acl/policy/%s", label.name())), PolicyRequest.class);
    // Read here too, so that the plan names what Steppe would refuse.
    var _ = Permissions.read(new Source("rules", String.valueOf(policy.rules())));
    return compare(
            label,
            policy,
            api.acl().policy(label.name()).find(),
            false,
            () -> api.acl().applyPolicy(label.name(), policy))
        .noting(
            label.name().equals("anonymous")
                ? List.of("It applies to every request that has no token.")
                : List.of());
  }

  /** A role is known by its name, since each cluster makes up IDs of its own. */
  private ImportItem role(Label label, JsonNode there) {
    var role = as(there, RoleRequest.class);
    Optional<RoleView> here =
        api.acl().roles().get().stream().filter(it -> it.name().equals(label.name())).findFirst();
    var wanted =
        new RoleRequest(
            here.map(RoleView::id).orElse(null), role.name(), role.description(), role.policies());
    return compare(
        label,
        wanted,
        here,
        false,
        () ->
            here.ifPresentOrElse(
                it -> api.acl().updateRole(it.id(), wanted), () -> api.acl().createRole(wanted)));
  }

  private ImportItem variable(Label label) {
    JsonNode there = nomad.get("var/" + label.name() + path("?namespace=%s", label.namespace()));
    if (there.path("Items").isEmpty()) {
      return label.is(State.SKIPPED, "It is only a lock.");
    }
    var variable = as(((ObjectNode) there).retain("Items"), VariableRequest.class);
    VariablesApi variables = api.in(label.namespace()).variables();
    Optional<VariableView> here = variables.info(label.name()).find();
    State state =
        here.map(it -> Objects.equals(it.items(), variable.items()) ? State.SAME : State.DIFFERS)
            .orElse(State.NEW);
    long index = here.map(VariableView::modifyIndex).orElse(0L);
    return label.is(
        state,
        () -> {
          try {
            variables.put(label.name(), variable, index);
          } catch (ApiException e) {
            // A conflict's answer is the variable itself.
            throw e.isConflict() ? new ClientException("It has just changed, or is locked.") : e;
          }
        });
  }

  private ImportItem csiVolume(Label label) {
    JsonNode there = nomad.get(path("volume/csi/%s?namespace=%s", label.name(), label.namespace()));
    VolumesApi volumes = api.in(label.namespace()).volumes();
    Optional<CsiVolumeView> here = volumes.csi(label.name()).find();
    if (here.isPresent()) {
      // Registering again would drop the secrets that were given here.
      return here.get().externalId().equals(there.path("ExternalID").asString())
          ? label.is(State.SAME, () -> {})
          : label.is(State.REFUSED, "Steppe has another volume with this ID.");
    }
    if (!there.at("/MountOptions/MountFlags").isEmpty()) {
      return label.is(
          State.REFUSED,
          "Nomad hides its mount flags. Register it from its file, with `steppe volume register FILE`.");
    }
    // It exists at its provider already, so what it was made from no longer matters.
    var volume =
        as(
            ((ObjectNode) there).remove(List.of("Secrets", "SnapshotID", "CloneID")),
            CsiVolumeSpec.class);
    return label
        .is(State.NEW, () -> volumes.put(volume, false))
        .noting(
            List.of(
                "Its plugin must run here first. Nomad hides a volume's secrets: if it has any, register it again from its file."));
  }

  private ImportItem hostVolume(Label label, JsonNode stub) {
    JsonNode there =
        nomad.get(
            path("volume/host/%s?namespace=%s", stub.path("ID").asString(), label.namespace()));
    String machine =
        nomad.get(path("node/%s", there.path("NodeID").asString())).path("Name").asString();
    String folder = there.path("HostPath").asString();
    List<String> where = List.of("Its data is in %s on %s.".formatted(folder, machine));
    Optional<NodeStub> node =
        api.nodes().list().get().stream()
            .filter(it -> it.name().equals(machine) && it.status().equals("ready"))
            .findFirst();
    if (node.isEmpty()) {
      return label.is(State.REFUSED, "Steppe has no ready node of that name.").noting(where);
    }
    VolumesApi volumes = api.in(label.namespace()).volumes();
    Optional<VolumeStub> here =
        volumes.list("host").get().stream()
            .filter(it -> it.name().equals(label.name()) && it.nodeId().equals(node.get().id()))
            .findFirst();
    if (here.isPresent()) {
      return volumes.host(here.get().id()).get().hostPath().equals(folder)
          ? label.is(State.SAME, () -> {})
          : label.is(State.REFUSED, "That node has another volume of this name.").noting(where);
    }
    ObjectNode registration =
        ((ObjectNode) there)
            .retain("Name", "Namespace", "HostPath", "RequestedCapabilities", "CapacityBytes")
            .put("NodeID", node.get().id());
    return label
        .is(State.NEW, () -> volumes.put(as(registration, HostVolumeSpec.class), false))
        .noting(where);
  }

  /**
   * @param blank what is here was made by Steppe itself, so that nobody's work is lost with it
   */
  private static ImportItem compare(
      Label label, Record wanted, Optional<? extends Record> here, boolean blank, Runnable copy) {
    if (here.isEmpty()) {
      return label.is(State.NEW, copy);
    }
    List<String> fields = differences(wanted, here.get());
    if (fields.isEmpty() || blank) {
      return label.is(fields.isEmpty() ? State.SAME : State.OUTDATED, copy);
    }
    return label.is(State.DIFFERS, copy).noting(List.of(ImportItem.notTheSame(fields)));
  }

  /** Which of the first one's fields the second has otherwise. */
  private static List<String> differences(Record wanted, Record other) {
    JsonNode one = WireJson.client().valueToTree(wanted);
    JsonNode two = WireJson.client().valueToTree(other);
    return one.propertyNames().stream()
        .filter(name -> !contents(name, one.path(name)).equals(contents(name, two.path(name))))
        .toList();
  }

  /** Each value by its place. The clusters differ in how they write nothing, and in order. */
  private static Set<String> contents(String place, JsonNode json) {
    Set<String> found = new HashSet<>();
    if (json.isArray()) {
      json.forEach(item -> found.addAll(contents(place, item)));
    } else if (json.isObject()) {
      json.forEachEntry((key, value) -> found.addAll(contents(place + "." + key, value)));
    } else if (!json.asString("").isEmpty()) {
      found.add(place + "=" + json);
    }
    return found;
  }

  private static <T> T as(JsonNode json, Class<T> type) {
    return WireJson.client().treeToValue(json, type);
  }
}
