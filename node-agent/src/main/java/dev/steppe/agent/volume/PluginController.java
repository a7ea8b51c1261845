package dev.steppe.agent.volume;

import csi.v1.ControllerGrpc;
import csi.v1.Csi;
import dev.steppe.core.cluster.PluginInstance;
import dev.steppe.core.volume.CsiVolume;
import dev.steppe.core.volume.VolumeAccess;
import dev.steppe.jobspec.job.AccessMode;
import dev.steppe.wire.protocol.VolumeCalls.ControllerCall;
import dev.steppe.wire.protocol.VolumeCalls.Result;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Passes one of a server's requests to a plugin's controller service. */
record PluginController(
    PluginChannel channel, PluginInstance.ControllerService service, ControllerCall call) {

  Result carryOut() throws VolumeException, InterruptedException {
    return switch (call.verb()) {
      case CREATE -> create();
      case VALIDATE -> validate();
      case DELETE -> delete();
      case ATTACH -> attach();
      case DETACH -> detach();
    };
  }

  private Result create() throws VolumeException, InterruptedException {
    CsiVolume.Order order = call.volume().order();
    var request =
        Csi.CreateVolumeRequest.newBuilder()
            .setName(call.volume().name())
            .addAllVolumeCapabilities(capabilities())
            .putAllParameters(order.parameters())
            .putAllSecrets(call.secrets().values());
    if (order.minBytes() > 0 || order.maxBytes() > 0) {
      request
          .getCapacityRangeBuilder()
          .setRequiredBytes(order.minBytes())
          .setLimitBytes(order.maxBytes());
    }
    if (!order.required().isEmpty() || !order.preferred().isEmpty()) {
      request
          .getAccessibilityRequirementsBuilder()
          .addAllRequisite(topologies(order.required()))
          .addAllPreferred(topologies(order.preferred()));
    }
    if (!order.snapshotId().isEmpty()) {
      request
          .getVolumeContentSourceBuilder()
          .getSnapshotBuilder()
          .setSnapshotId(order.snapshotId());
    }
    if (!order.cloneId().isEmpty()) {
      request.getVolumeContentSourceBuilder().getVolumeBuilder().setVolumeId(order.cloneId());
    }
    Csi.Volume made =
        channel
            .call("CreateVolume", call.secrets(), () -> stub().createVolume(request.build()))
            .getVolume();
    return new Result(
        null,
        made.getVolumeId(),
        made.getCapacityBytes(),
        made.getVolumeContextMap(),
        made.getAccessibleTopologyList().stream().map(Csi.Topology::getSegmentsMap).toList());
  }

  private Result validate() throws VolumeException, InterruptedException {
    var request =
        Csi.ValidateVolumeCapabilitiesRequest.newBuilder()
            .setVolumeId(call.volume().externalId())
            .putAllVolumeContext(call.volume().context())
            .addAllVolumeCapabilities(capabilities())
            .putAllParameters(call.volume().order().parameters())
            .putAllSecrets(call.secrets().values())
            .build();
    var answer =
        channel.call(
            "ValidateVolumeCapabilities",
            call.secrets(),
            () -> stub().validateVolumeCapabilities(request));
    // A plugin that does not check answers with neither.
    if (!answer.hasConfirmed() && !answer.getMessage().isEmpty()) {
      throw VolumeException.lasting(
          "CSI plugin %s refuses the capabilities: %s"
              .formatted(call.volume().plugin(), call.secrets().scrub(answer.getMessage())));
    }
    return Result.DONE;
  }

  private Result delete() throws VolumeException, InterruptedException {
    var request =
        Csi.DeleteVolumeRequest.newBuilder()
            .setVolumeId(call.volume().externalId())
            .putAllSecrets(call.secrets().values())
            .build();
    channel.undo("DeleteVolume", call.secrets(), () -> stub().deleteVolume(request));
    return Result.DONE;
  }

  private Result attach() throws VolumeException, InterruptedException {
    AccessMode mode = Objects.requireNonNull(call.mode());
    // By the mode and not the claim, since one attachment serves the node's readers and writers.
    boolean readOnly = !mode.allowsWriting() && service.capabilities().contains("PUBLISH_READONLY");
    var request =
        Csi.ControllerPublishVolumeRequest.newBuilder()
            .setVolumeId(call.volume().externalId())
            .setNodeId(call.node())
            .setVolumeCapability(
                PluginChannel.capability(
                    new VolumeAccess(mode, false), call.volume(), call.secrets()))
            .setReadonly(readOnly)
            .putAllSecrets(call.secrets().values())
            .putAllVolumeContext(call.volume().context())
            .build();
    return Result.of(
        "",
        channel
            .call(
                "ControllerPublishVolume",
                call.secrets(),
                () -> stub().controllerPublishVolume(request))
            .getPublishContextMap());
  }

  private Result detach() throws VolumeException, InterruptedException {
    // To a plugin, no node means every node.
    if (call.node().isEmpty()) {
      throw VolumeException.lasting("The plugin's name for the node is not known");
    }
    var request =
        Csi.ControllerUnpublishVolumeRequest.newBuilder()
            .setVolumeId(call.volume().externalId())
            .setNodeId(call.node())
            .putAllSecrets(call.secrets().values())
            .build();
    channel.undo(
        "ControllerUnpublishVolume",
        call.secrets(),
        () -> stub().controllerUnpublishVolume(request));
    return Result.DONE;
  }

  private List<Csi.VolumeCapability> capabilities() {
    return call.volume().capabilities().stream()
        .map(each -> PluginChannel.capability(each, call.volume(), call.secrets()))
        .toList();
  }

  private static List<Csi.Topology> topologies(List<Map<String, String>> all) {
    return all.stream()
        .map(segments -> Csi.Topology.newBuilder().putAllSegments(segments).build())
        .toList();
  }

  private ControllerGrpc.ControllerBlockingStub stub() {
    return channel.stub(ControllerGrpc::newBlockingStub, call.verb().deadline());
  }
}
