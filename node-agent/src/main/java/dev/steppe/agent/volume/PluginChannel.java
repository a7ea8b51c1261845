package dev.steppe.agent.volume;

import csi.v1.Csi;
import dev.steppe.core.volume.CsiVolume;
import dev.steppe.core.volume.VolumeAccess;
import dev.steppe.wire.protocol.VolumeCalls;
import dev.steppe.wire.protocol.VolumeCalls.Secrets;
import io.grpc.Channel;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.netty.channel.ChannelOption;
import io.grpc.stub.AbstractStub;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** The connection to one plugin's socket. */
final class PluginChannel implements AutoCloseable {
  private static final int LONGEST_ERROR = 1000;
  private static final Set<Status.Code> PASSING =
      Set.of(
          Status.Code.UNAVAILABLE,
          Status.Code.DEADLINE_EXCEEDED,
          Status.Code.ABORTED,
          Status.Code.CANCELLED);

  private final String plugin;
  private final ManagedChannel channel;

  PluginChannel(String plugin, Path socket) {
    this.plugin = plugin;
    var builder =
        (NettyChannelBuilder)
            Grpc.newChannelBuilder(
                "unix://" + socket.toUri().getRawPath(), InsecureChannelCredentials.create());
    // A socket file has no such option, and Netty would warn of it at each connection.
    this.channel =
        builder.withOption(ChannelOption.SO_KEEPALIVE, null).overrideAuthority("localhost").build();
  }

  <S extends AbstractStub<S>> S stub(Function<Channel, S> service, Duration deadline) {
    channel.resetConnectBackoff();
    return service.apply(channel).withDeadlineAfter(deadline);
  }

  <T> T call(String method, Secrets secrets, Supplier<T> call)
      throws VolumeException, InterruptedException {
    try {
      return call.get();
    } catch (StatusRuntimeException e) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      Status status = e.getStatus();
      // The library's own words for these differ at each try, which would make each one news.
      String said =
          status.getCode() == Status.Code.DEADLINE_EXCEEDED || status.getCause() != null
              ? "it does not answer"
              : secrets.scrub(Objects.toString(status.getDescription(), ""));
      throw new VolumeException(
          new VolumeCalls.Problem(
              "CSI plugin %s failed %s with %s: %s"
                  .formatted(
                      plugin,
                      method,
                      status.getCode(),
                      said.substring(0, Math.min(said.length(), LONGEST_ERROR))),
              PASSING.contains(status.getCode())));
    }
  }

  /** For a call that undoes something. What the plugin does not know is as good as undone. */
  void undo(String method, Secrets secrets, Runnable call)
      throws VolumeException, InterruptedException {
    boolean _ =
        call(
            method,
            secrets,
            () -> {
              try {
                call.run();
              } catch (StatusRuntimeException e) {
                if (e.getStatus().getCode() != Status.Code.NOT_FOUND) {
                  throw e;
                }
              }
              return true;
            });
  }

  static Csi.VolumeCapability capability(VolumeAccess access, CsiVolume volume, Secrets secrets) {
    var mode =
        switch (access.mode()) {
          case SINGLE_NODE_READER_ONLY ->
              Csi.VolumeCapability.AccessMode.Mode.SINGLE_NODE_READER_ONLY;
          case SINGLE_NODE_WRITER -> Csi.VolumeCapability.AccessMode.Mode.SINGLE_NODE_WRITER;
          case SINGLE_NODE_SINGLE_WRITER ->
              Csi.VolumeCapability.AccessMode.Mode.SINGLE_NODE_SINGLE_WRITER;
          case SINGLE_NODE_MULTI_WRITER ->
              Csi.VolumeCapability.AccessMode.Mode.SINGLE_NODE_MULTI_WRITER;
          case MULTI_NODE_READER_ONLY ->
              Csi.VolumeCapability.AccessMode.Mode.MULTI_NODE_READER_ONLY;
          case MULTI_NODE_SINGLE_WRITER ->
              Csi.VolumeCapability.AccessMode.Mode.MULTI_NODE_SINGLE_WRITER;
          case MULTI_NODE_MULTI_WRITER ->
              Csi.VolumeCapability.AccessMode.Mode.MULTI_NODE_MULTI_WRITER;
        };
    var capability =
        Csi.VolumeCapability.newBuilder()
            .setAccessMode(Csi.VolumeCapability.AccessMode.newBuilder().setMode(mode));
    return access.blockDevice()
        ? capability.setBlock(Csi.VolumeCapability.BlockVolume.getDefaultInstance()).build()
        : capability
            .setMount(
                Csi.VolumeCapability.MountVolume.newBuilder()
                    .setFsType(volume.fsType())
                    .addAllMountFlags(secrets.mountFlags()))
            .build();
  }

  @Override
  public void close() {
    channel.shutdownNow();
  }
}
