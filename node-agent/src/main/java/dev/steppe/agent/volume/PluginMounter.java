package dev.steppe.agent.volume;

import csi.v1.Csi;
import csi.v1.NodeGrpc;
import dev.steppe.core.cluster.VolumeClaim;
import dev.steppe.core.volume.CsiVolume;
import dev.steppe.core.volume.VolumeAccess;
import dev.steppe.wire.protocol.VolumeCalls.Attachment;
import dev.steppe.wire.protocol.VolumeCalls.Secrets;
import java.nio.file.Path;
import java.time.Duration;

/**
 * A plugin's node service. Paths are given from the plugin's folder of volumes.
 *
 * @param base where the plugin sees that folder
 * @param stages whether a volume is mounted once for the node before it is for an allocation
 */
record PluginMounter(PluginChannel channel, Path base, boolean stages) {
  /** The first mount of a volume formats it. */
  private static final Duration DEADLINE = Duration.ofMinutes(2);

  void mount(VolumeClaim claim, CsiVolume volume, Attachment attachment, Path staging, Path target)
      throws VolumeException, InterruptedException {
    Secrets secrets = attachment.secrets();
    var capability =
        PluginChannel.capability(new VolumeAccess(claim.mode(), false), volume, secrets);
    if (stages) {
      var request =
          Csi.NodeStageVolumeRequest.newBuilder()
              .setVolumeId(volume.externalId())
              .putAllPublishContext(attachment.publishContext())
              .setStagingTargetPath(seen(staging))
              .setVolumeCapability(capability)
              .putAllSecrets(secrets.values())
              .putAllVolumeContext(volume.context())
              .build();
      var _ = channel.call("NodeStageVolume", secrets, () -> stub().nodeStageVolume(request));
    }
    var request =
        Csi.NodePublishVolumeRequest.newBuilder()
            .setVolumeId(volume.externalId())
            .putAllPublishContext(attachment.publishContext())
            .setStagingTargetPath(stages ? seen(staging) : "")
            .setTargetPath(seen(target))
            .setVolumeCapability(capability)
            .setReadonly(!claim.writes())
            .putAllSecrets(secrets.values())
            .putAllVolumeContext(volume.context())
            .build();
    var _ = channel.call("NodePublishVolume", secrets, () -> stub().nodePublishVolume(request));
  }

  void unpublish(String externalId, Path target) throws VolumeException, InterruptedException {
    var request =
        Csi.NodeUnpublishVolumeRequest.newBuilder()
            .setVolumeId(externalId)
            .setTargetPath(seen(target))
            .build();
    channel.undo("NodeUnpublishVolume", Secrets.NONE, () -> stub().nodeUnpublishVolume(request));
  }

  void unstage(String externalId, Path staging) throws VolumeException, InterruptedException {
    if (stages) {
      var request =
          Csi.NodeUnstageVolumeRequest.newBuilder()
              .setVolumeId(externalId)
              .setStagingTargetPath(seen(staging))
              .build();
      channel.undo("NodeUnstageVolume", Secrets.NONE, () -> stub().nodeUnstageVolume(request));
    }
  }

  private String seen(Path path) {
    return base.resolve(path).toString();
  }

  private NodeGrpc.NodeBlockingStub stub() {
    return channel.stub(NodeGrpc::newBlockingStub, DEADLINE);
  }
}
