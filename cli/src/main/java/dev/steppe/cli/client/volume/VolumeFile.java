package dev.steppe.cli.client.volume;

import dev.steppe.client.ClientException;
import dev.steppe.jobspec.hcl.Document;
import dev.steppe.jobspec.hcl.Hcl;
import dev.steppe.jobspec.hcl.source.Diagnostic;
import dev.steppe.jobspec.hcl.source.Source;
import dev.steppe.wire.volume.CsiVolumeSpec;
import dev.steppe.wire.volume.HostVolumeSpec;
import dev.steppe.wire.volume.TopologyView;
import dev.steppe.wire.volume.VolumeCapabilityView;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;

/** A volume's specification, in Nomad's HCL or its JSON form. */
sealed interface VolumeFile {
  record Csi(CsiVolumeSpec spec) implements VolumeFile {}

  record Host(HostVolumeSpec spec) implements VolumeFile {}

  /** Reports every mistake at once, by its place and without its line, which may hold a secret. */
  static VolumeFile read(Source source) {
    Set<String> blocks =
        Set.of(
            "capability",
            "constraint",
            "mount_options",
            "topology_request",
            "required",
            "preferred",
            "topology");
    Document document =
        Hcl.evaluateHcl1(
            source, (_, name) -> blocks.contains(name) ? OptionalInt.of(0) : OptionalInt.empty());
    List<Diagnostic> errors = new ArrayList<>(document.diagnostics());
    if (errors.isEmpty()) {
      var body = new SpecBody(document.body(), errors);
      String type = body.text("type");
      if (!Set.of("csi", "host").contains(type)) {
        throw new ClientException("%s: type must be \"csi\" or \"host\".".formatted(source.name()));
      }
      VolumeFile file = type.equals("csi") ? new Csi(csi(body)) : new Host(host(body));
      body.refuseTheRest();
      if (errors.isEmpty()) {
        return file;
      }
    }
    throw new ClientException(
        errors.stream().map(Diagnostic::message).distinct().collect(Collectors.joining("\n")));
  }

  private static CsiVolumeSpec csi(SpecBody body) {
    return new CsiVolumeSpec(
        body.required("id"),
        body.text("name"),
        body.text("namespace"),
        body.required("plugin_id"),
        body.text("external_id"),
        capabilities(body),
        body.size("capacity_min"),
        body.size("capacity_max"),
        body.block("topology_request")
            .map(request ->
                new CsiVolumeSpec.TopologyRequest(
                    topologies(request, "required"), topologies(request, "preferred")))
            .orElse(null),
        body.block("mount_options")
            .map(options ->
                new CsiVolumeSpec.CsiMountOptions(
                    options.text("fs_type"), options.texts("mount_flags")))
            .orElse(null),
        body.map("secrets"),
        body.map("parameters"),
        body.map("context"),
        body.text("snapshot_id"),
        body.text("clone_id"));
  }

  private static HostVolumeSpec host(SpecBody body) {
    return new HostVolumeSpec(
        body.text("id"),
        body.required("name"),
        body.text("namespace"),
        body.text("plugin_id"),
        body.text("node_id"),
        body.text("node_pool"),
        body.blocks("constraint").stream()
            .map(each ->
                new HostVolumeSpec.VolumeConstraint(
                    each.text("attribute"), each.text("operator"), each.text("value")))
            .toList(),
        capabilities(body),
        body.size("capacity_min"),
        body.size("capacity_max"),
        body.size("capacity"),
        body.map("parameters"),
        body.text("host_path"));
  }

  private static List<VolumeCapabilityView> capabilities(SpecBody body) {
    return body.blocks("capability").stream()
        .map(each ->
            new VolumeCapabilityView(
                each.required("access_mode"), each.required("attachment_mode")))
        .toList();
  }

  private static List<TopologyView> topologies(SpecBody request, String kind) {
    return request.blocks(kind).stream()
        .flatMap(each -> each.blocks("topology").stream())
        .map(each -> new TopologyView(each.map("segments")))
        .toList();
  }
}
