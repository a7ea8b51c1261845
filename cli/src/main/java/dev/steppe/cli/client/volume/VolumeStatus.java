package dev.steppe.cli.client.volume;

import dev.steppe.cli.client.PrefixLookup;
import dev.steppe.cli.client.ReadCommand;
import dev.steppe.cli.client.output.AllocationTable;
import dev.steppe.cli.client.output.KeyValues;
import dev.steppe.cli.client.output.Table;
import dev.steppe.client.VolumesApi;
import dev.steppe.wire.volume.CsiVolumeView;
import dev.steppe.wire.volume.HostVolumeView;
import dev.steppe.wire.volume.VolumeCapabilityView;
import dev.steppe.wire.volume.VolumeStub;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code steppe volume status}. */
@Command(name = "status", description = "List the volumes, or show one with its claims.")
final class VolumeStatus extends ReadCommand {
  @Parameters(arity = "0..1", paramLabel = "VOLUME", description = "The start of a volume's ID.")
  @Nullable String prefix;

  @Option(names = "-type", paramLabel = "TYPE", description = "Only csi, or only host.")
  @Nullable String type;

  @Override
  protected int run() {
    List<String> types = type == null ? List.of("csi", "host") : List.of(type);
    List<VolumeStub> found =
        types.stream()
            .flatMap(each ->
                api.volumes().list(each).startingWith(Objects.toString(prefix, "")).get().stream())
            .toList();
    if (prefix == null) {
      list(found);
      return 0;
    }
    VolumeStub one = PrefixLookup.only("volume", prefix, found, VolumeStub::id);
    VolumesApi volumes = api.in(one.namespace()).volumes();
    return isCsi(one)
        ? show(volumes.csi(one.id()), this::csi)
        : show(volumes.host(one.id()), this::host);
  }

  private void list(List<VolumeStub> all) {
    if (printsJson()) {
      screen.json(all);
      return;
    }
    Table.of(all)
        .column("ID", VolumeStub::id)
        .column("Type", each -> isCsi(each) ? "csi" : "host")
        .column("Name", VolumeStub::name)
        .column("Namespace", VolumeStub::namespace)
        .column("Plugin", VolumeStub::pluginId)
        .column("Node", each -> screen.id(each.nodeId()))
        .column("Schedulable", VolumeStub::schedulable)
        .column("In use as", VolumeStub::accessMode)
        .print(screen, "No volumes.");
  }

  private void csi(CsiVolumeView volume) {
    new KeyValues()
        .add("ID", volume.id())
        .add("Name", volume.name())
        .add("Namespace", volume.namespace())
        .add("External ID", volume.externalId())
        .add("Plugin", volume.pluginId())
        .add("Provider", (volume.provider() + " " + volume.providerVersion()).strip())
        .add("Capacity", bytes(volume.capacity()))
        .add("Capabilities", capabilities(volume.requestedCapabilities()))
        .add(
            "Topology",
            volume.topologies().stream()
                .map(each -> String.valueOf(each.segments()))
                .collect(Collectors.joining(" or ")))
        .add("Schedulable", volume.schedulable())
        .add(
            "Healthy controllers",
            volume.controllersHealthy() + " of " + volume.controllersExpected())
        .add("Healthy nodes", volume.nodesHealthy() + " of " + volume.nodesExpected())
        .print(screen);
    screen.heading("Claims");
    Table.of(volume.claims())
        .column("Allocation", each -> screen.id(each.allocId()))
        .column("Node", each -> screen.id(each.nodeId()))
        .column("Access", each -> each.writes() ? "write" : "read")
        .column("State", CsiVolumeView.VolumeClaimView::state)
        .column("Problem", CsiVolumeView.VolumeClaimView::problem)
        .print(screen, "No claims.");
  }

  private void host(HostVolumeView volume) {
    new KeyValues()
        .add("ID", volume.id())
        .add("Name", volume.name())
        .add("Namespace", volume.namespace())
        .add("Plugin", volume.pluginId())
        .add("Node", screen.id(volume.nodeId()))
        .add("Path", volume.hostPath())
        .add("Capacity", bytes(volume.capacityBytes()))
        .add("Capabilities", capabilities(volume.requestedCapabilities()))
        .add("State", volume.state())
        .print(screen);
    screen.heading("Allocations");
    AllocationTable.print(screen, volume.allocations());
  }

  private static boolean isCsi(VolumeStub volume) {
    return volume.nodeId().isEmpty();
  }

  private static String bytes(long count) {
    return count == 0 ? "" : String.format(Locale.ROOT, "%,d bytes", count);
  }

  private static String capabilities(List<VolumeCapabilityView> all) {
    return all.stream()
        .map(each -> each.accessMode() + " " + each.attachmentMode())
        .collect(Collectors.joining(", "));
  }
}
