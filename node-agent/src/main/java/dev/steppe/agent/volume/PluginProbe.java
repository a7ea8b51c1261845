package dev.steppe.agent.volume;

import csi.v1.ControllerGrpc;
import csi.v1.Csi;
import csi.v1.IdentityGrpc;
import csi.v1.NodeGrpc;
import dev.steppe.core.cluster.PluginInstance;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.job.CsiPlugin;
import dev.steppe.wire.protocol.VolumeCalls.Secrets;
import java.time.Duration;
import java.util.List;

/** Asks a plugin whether it is ready, and what it can do. */
record PluginProbe(PluginChannel channel, CsiPlugin spec) {
  private static final Duration DEADLINE = Duration.ofSeconds(10);

  /** What it said of itself is kept for as long as it stays healthy, and while it is not. */
  PluginInstance after(PluginInstance last) throws InterruptedException {
    try {
      Csi.ProbeResponse probe =
          channel.call(
              "Probe", Secrets.NONE, () -> identity().probe(Csi.ProbeRequest.getDefaultInstance()));
      if (probe.hasReady() && !probe.getReady().getValue()) {
        throw VolumeException.passing(
            "CSI plugin %s says that it is not ready".formatted(spec.id()));
      }
      if (last.healthy()) {
        return last;
      }
      var info =
          channel.call(
              "GetPluginInfo",
              Secrets.NONE,
              () -> identity().getPluginInfo(Csi.GetPluginInfoRequest.getDefaultInstance()));
      return new PluginInstance(
          last.plugin(),
          last.allocation(),
          last.task(),
          "",
          info.getName(),
          info.getVendorVersion(),
          spec.controls() ? controller() : null,
          spec.mounts() ? node() : null);
    } catch (VolumeException e) {
      return Copy.with(last, PluginInstance::problem, e.problem().message());
    }
  }

  private PluginInstance.ControllerService controller()
      throws VolumeException, InterruptedException {
    var services =
        channel.call(
            "GetPluginCapabilities",
            Secrets.NONE,
            () ->
                identity()
                    .getPluginCapabilities(Csi.GetPluginCapabilitiesRequest.getDefaultInstance()));
    if (services.getCapabilitiesList().stream()
        .noneMatch(each ->
            each.getService().getType() == Csi.PluginCapability.Service.Type.CONTROLLER_SERVICE)) {
      return new PluginInstance.ControllerService(List.of());
    }
    var answer =
        channel.call(
            "ControllerGetCapabilities",
            Secrets.NONE,
            () ->
                channel
                    .stub(ControllerGrpc::newBlockingStub, DEADLINE)
                    .controllerGetCapabilities(
                        Csi.ControllerGetCapabilitiesRequest.getDefaultInstance()));
    return new PluginInstance.ControllerService(
        answer.getCapabilitiesList().stream()
            .map(each -> each.getRpc().getType())
            .filter(type -> type != Csi.ControllerServiceCapability.RPC.Type.UNRECOGNIZED)
            .map(Enum::name)
            .toList());
  }

  private PluginInstance.NodeService node() throws VolumeException, InterruptedException {
    var info =
        channel.call(
            "NodeGetInfo",
            Secrets.NONE,
            () ->
                channel
                    .stub(NodeGrpc::newBlockingStub, DEADLINE)
                    .nodeGetInfo(Csi.NodeGetInfoRequest.getDefaultInstance()));
    var answer =
        channel.call(
            "NodeGetCapabilities",
            Secrets.NONE,
            () ->
                channel
                    .stub(NodeGrpc::newBlockingStub, DEADLINE)
                    .nodeGetCapabilities(Csi.NodeGetCapabilitiesRequest.getDefaultInstance()));
    boolean stages =
        answer.getCapabilitiesList().stream()
            .anyMatch(each ->
                each.getRpc().getType() == Csi.NodeServiceCapability.RPC.Type.STAGE_UNSTAGE_VOLUME);
    return new PluginInstance.NodeService(
        info.getNodeId(),
        Math.max(0, info.getMaxVolumesPerNode()),
        info.getAccessibleTopology().getSegmentsMap(),
        stages);
  }

  private IdentityGrpc.IdentityBlockingStub identity() {
    return channel.stub(IdentityGrpc::newBlockingStub, DEADLINE);
  }
}
