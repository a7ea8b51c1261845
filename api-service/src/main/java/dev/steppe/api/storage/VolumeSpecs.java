package dev.steppe.api.storage;

import com.google.re2j.PatternSyntaxException;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.web.NameRules;
import dev.steppe.api.platform.web.NamespaceScope;
import dev.steppe.api.platform.web.RequestFields;
import dev.steppe.core.volume.CsiVolume;
import dev.steppe.core.volume.DynamicVolume;
import dev.steppe.core.volume.VolumeAccess;
import dev.steppe.jobspec.job.AccessMode;
import dev.steppe.jobspec.job.Constraint;
import dev.steppe.jobspec.text.Names;
import dev.steppe.jobspec.text.Regexes;
import dev.steppe.wire.protocol.Protocol;
import dev.steppe.wire.protocol.VolumeCalls.Secrets;
import dev.steppe.wire.volume.CsiVolumeSpec;
import dev.steppe.wire.volume.HostVolumeSpec;
import dev.steppe.wire.volume.TopologyView;
import dev.steppe.wire.volume.VolumeCapabilityView;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks what is asked of a volume, and turns it into what is stored. */
final class VolumeSpecs {
  static final String MKDIR = "mkdir";

  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._\\[\\]-]{0,127}");
  private static final Map<String, String> MKDIR_PARAMETERS =
      Map.of("mode", "[0-7]{3,4}", "uid", "\\d{1,9}", "gid", "\\d{1,9}");

  /**
   * The most that the CSI specification lets one map or list hold is 4 KiB; some plugins take more.
   */
  private static final int MAX_BYTES = 64 << 10;

  private VolumeSpecs() {}

  static CsiVolume csi(CsiVolumeSpec spec, String namespace, boolean creating) {
    String id = name(spec.id(), "id");
    String name = Optional.ofNullable(spec.name()).filter(text -> !text.isEmpty()).orElse(id);
    String externalId = RequestFields.text(spec.externalId());
    NameRules.checkText("name", name);
    var topologies =
        Objects.requireNonNullElse(
            spec.requestedTopologies(), new CsiVolumeSpec.TopologyRequest(null, null));
    var order =
        new CsiVolume.Order(
            spec.requestedCapacityMin(),
            spec.requestedCapacityMax(),
            RequestFields.map(spec.parameters()),
            topologies(topologies.required()),
            topologies(topologies.preferred()),
            RequestFields.text(spec.snapshotId()),
            RequestFields.text(spec.cloneId()));
    List<VolumeAccess> capabilities = capabilities(spec.requestedCapabilities());
    refuseIf(capabilities.isEmpty(), "A CSI volume needs at least one capability.");
    refuseIf(
        order.minBytes() < 0
            || order.maxBytes() < 0
            || (order.maxBytes() > 0 && order.maxBytes() < order.minBytes()),
        "capacity_max must be at least capacity_min, and neither may be negative.");
    refuseIf(
        !order.snapshotId().isEmpty() && !order.cloneId().isEmpty(),
        "Give snapshot_id or clone_id, not both.");
    refuseIf(
        !creating && !(order.snapshotId() + order.cloneId()).isEmpty(),
        "snapshot_id and clone_id are only for `volume create`.");
    refuseIf(
        Protocol.encode(spec).length > MAX_BYTES, "A volume's specification is limited to 64 KiB.");
    String fsType =
        RequestFields.text(spec.mountOptions() == null ? null : spec.mountOptions().fsType());
    return new CsiVolume(
        namespace,
        id,
        name,
        name(spec.pluginId(), "plugin_id"),
        externalId,
        capabilities,
        fsType,
        RequestFields.map(spec.context()),
        order,
        0,
        order.required(),
        false,
        !secrets(spec).equals(Secrets.NONE),
        false);
  }

  static Secrets secrets(CsiVolumeSpec spec) {
    return new Secrets(
        RequestFields.map(spec.secrets()),
        items(spec.mountOptions() == null ? null : spec.mountOptions().mountFlags()));
  }

  static DynamicVolume dynamic(
      HostVolumeSpec spec, String namespace, UUID id, UUID node, boolean creating) {
    List<VolumeAccess> capabilities = capabilities(spec.requestedCapabilities());
    refuseIf(
        capabilities.stream().anyMatch(each -> each.mode().spansNodes()),
        "A host volume's access_mode must be a single-node one.");
    refuseIf(
        capabilities.stream().anyMatch(VolumeAccess::blockDevice),
        "A host volume's attachment_mode must be file-system: block devices are not supported.");
    refuseIf(
        spec.requestedCapacityMinBytes() != 0 || spec.requestedCapacityMaxBytes() != 0,
        "capacity_min and capacity_max are not supported for a host volume: nothing limits a folder's size.");
    refuseIf(
        Protocol.encode(spec).length > MAX_BYTES, "A volume's specification is limited to 64 KiB.");
    String plugin = RequestFields.text(spec.pluginId());
    String path = RequestFields.text(spec.hostPath());
    Map<String, String> parameters = RequestFields.map(spec.parameters());
    if (creating) {
      refuseIf(
          !plugin.equals(MKDIR),
          "The host volume plugin %s is not supported. Use plugin_id = \"mkdir\", or make the folder and register it."
              .formatted(Names.quoted(plugin)));
      refuseIf(
          !path.isEmpty() || spec.capacityBytes() != 0,
          "host_path and capacity are only for `volume register`.");
      parameters.forEach((key, value) ->
          refuseIf(
              !value.matches(MKDIR_PARAMETERS.getOrDefault(key, "(?!)")),
              "The parameter %s is invalid: mkdir takes mode, in octal, and uid and gid, as numbers."
                  .formatted(Names.quoted(key))));
    } else {
      refuseIf(
          !path.startsWith("/") || path.contains("\0"),
          "A host volume to register needs an absolute host_path.");
      refuseIf(
          !plugin.isEmpty() || !parameters.isEmpty(),
          "plugin_id and parameters are only for `volume create`.");
    }
    return new DynamicVolume(
        namespace,
        id,
        name(spec.name(), "name"),
        node,
        plugin,
        path,
        capabilities.isEmpty()
            ? List.of(new VolumeAccess(AccessMode.SINGLE_NODE_WRITER, false))
            : capabilities,
        parameters,
        constraints(spec),
        spec.capacityBytes(),
        false);
  }

  private static List<Constraint> constraints(HostVolumeSpec spec) {
    return items(spec.constraints()).stream().map(VolumeSpecs::constraint).toList();
  }

  private static Constraint constraint(HostVolumeSpec.VolumeConstraint given) {
    String operator =
        Optional.ofNullable(given.operator()).filter(text -> !text.isEmpty()).orElse("=");
    List<String> known =
        Stream.concat(Constraint.COMPARISONS.stream(), Stream.of("is_set", "is_not_set")).toList();
    refuseIf(
        !known.contains(operator),
        "Invalid operator %s in a constraint: use one of %s."
            .formatted(Names.quoted(operator), String.join(", ", known)));
    if (operator.equals("regexp")) {
      try {
        var _ = Regexes.compile(RequestFields.text(given.value()));
      } catch (PatternSyntaxException e) {
        throw Refusal.invalid(
            "A constraint's value is not a regular expression that Steppe can use: %s."
                .formatted(e.getDescription()));
      }
    }
    return new Constraint(
        RequestFields.text(given.attribute()), operator, RequestFields.text(given.value()));
  }

  /** The specification's own namespace wins, as in Nomad. */
  static String namespace(@Nullable String own, NamespaceScope scope) {
    String namespace = own == null || own.isEmpty() ? scope.namespace() : own;
    NameRules.checkName("namespace", namespace);
    return namespace;
  }

  static <T> List<T> items(@Nullable List<T> list) {
    return list == null ? List.of() : list.stream().filter(Objects::nonNull).toList();
  }

  static void refuseIf(boolean wrong, String message) {
    if (wrong) {
      throw Refusal.invalid(message);
    }
  }

  private static String name(@Nullable String given, String field) {
    String name = RequestFields.text(given);
    refuseIf(
        !NAME.matcher(name).matches(),
        "Invalid %s %s: use up to 128 letters, digits and the characters . _ - [ ], and start with a letter or digit."
            .formatted(field, Names.quoted(name)));
    return name;
  }

  private static List<VolumeAccess> capabilities(@Nullable List<VolumeCapabilityView> wanted) {
    return items(wanted).stream()
        .map(each -> {
          String access = RequestFields.text(each.accessMode());
          String attachment = RequestFields.text(each.attachmentMode());
          refuseIf(
              !Set.of("file-system", "block-device").contains(attachment),
              "Invalid attachment_mode %s: use file-system or block-device."
                  .formatted(Names.quoted(attachment)));
          return new VolumeAccess(
              AccessMode.named(access)
                  .orElseThrow(() ->
                      Refusal.invalid(
                          "Invalid access_mode %s: use one of %s."
                              .formatted(
                                  Names.quoted(access),
                                  Stream.of(AccessMode.values())
                                      .map(AccessMode::wireName)
                                      .collect(Collectors.joining(", "))))),
              attachment.equals("block-device"));
        })
        .distinct()
        .toList();
  }

  private static List<Map<String, String>> topologies(@Nullable List<TopologyView> wanted) {
    return items(wanted).stream().map(each -> RequestFields.map(each.segments())).toList();
  }
}
