package dev.steppe.e2e.harness;

import csi.v1.ControllerGrpc;
import csi.v1.Csi;
import csi.v1.IdentityGrpc;
import csi.v1.NodeGrpc;
import dev.steppe.dev.process.Folders;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.netty.shaded.io.netty.channel.MultiThreadIoEventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.epoll.EpollIoHandler;
import io.grpc.netty.shaded.io.netty.channel.epoll.EpollServerDomainSocketChannel;
import io.grpc.netty.shaded.io.netty.channel.unix.DomainSocketAddress;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;

/**
 * A CSI plugin whose provider is a folder that all its instances share. Like a cloud's disk, a
 * volume is attached to one node at a time. To "mount" is to move the volume's folder, which needs
 * no privilege. Each step that changes something, and each that comes out of order, is added to the
 * provider's {@code journal}.
 */
public record FolderPlugin(Path provider, String node) {
  public static final String PASSWORD = "open-sesame-4711";

  /** While the provider has a file of this name, nothing can be unmounted. */
  public static final String BUSY = "busy";

  private interface Step {
    void run() throws IOException;
  }

  /** Takes the provider's folder and the node's name. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    var plugin = new FolderPlugin(Path.of(arguments[0]), arguments[1]);
    var loop = new MultiThreadIoEventLoopGroup(1, EpollIoHandler.newFactory());
    NettyServerBuilder.forAddress(
            new DomainSocketAddress(URI.create(System.getenv("CSI_ENDPOINT")).getPath()))
        .channelType(EpollServerDomainSocketChannel.class)
        .bossEventLoopGroup(loop)
        .workerEventLoopGroup(loop)
        .addService(new Identity())
        .addService(plugin.new ControllerService())
        .addService(plugin.new NodeService())
        .build()
        .start()
        .awaitTermination();
  }

  private static <T> void answer(StreamObserver<T> client, T response, Step step) {
    try {
      step.run();
      answer(client, response);
    } catch (StatusRuntimeException e) {
      client.onError(e);
    } catch (IOException e) {
      client.onError(Status.INTERNAL.withDescription(e.toString()).asRuntimeException());
    }
  }

  private static <T> void answer(StreamObserver<T> client, T response) {
    client.onNext(response);
    client.onCompleted();
  }

  /** It quotes a wrong one, as careless plugins do. */
  private static void authenticate(Map<String, String> secrets) {
    if (!PASSWORD.equals(secrets.get("password"))) {
      throw Status.PERMISSION_DENIED
          .withDescription("wrong secrets " + secrets)
          .asRuntimeException();
    }
  }

  private String read(String volume, String fact) throws IOException {
    Path file = provider.resolve(volume).resolve(fact);
    return Files.exists(file) ? Files.readString(file) : "";
  }

  private void change(String volume, String fact, String value, String entry) throws IOException {
    if (!read(volume, fact).equals(value)) {
      Files.writeString(provider.resolve(volume).resolve(fact), value);
      note(entry);
    }
  }

  private void note(String entry) throws IOException {
    Files.writeString(
        provider.resolve("journal"),
        entry + "\n",
        StandardOpenOption.CREATE,
        StandardOpenOption.APPEND);
  }

  private void require(boolean inOrder, String violation) throws IOException {
    if (!inOrder) {
      note("VIOLATION " + violation);
      throw Status.FAILED_PRECONDITION.withDescription(violation).asRuntimeException();
    }
  }

  private void takeBack(String volume, String entry) throws IOException {
    String target = read(volume, "published");
    if (!target.isEmpty()) {
      Files.move(Path.of(target), provider.resolve(volume).resolve("data"));
      change(volume, "published", "", entry);
    }
  }

  private static final class Identity extends IdentityGrpc.IdentityImplBase {
    @Override
    public void getPluginInfo(
        Csi.GetPluginInfoRequest request, StreamObserver<Csi.GetPluginInfoResponse> client) {
      answer(
          client,
          Csi.GetPluginInfoResponse.newBuilder()
              .setName("folders.steppe.dev")
              .setVendorVersion("1")
              .build());
    }

    @Override
    public void getPluginCapabilities(
        Csi.GetPluginCapabilitiesRequest request,
        StreamObserver<Csi.GetPluginCapabilitiesResponse> client) {
      var response = Csi.GetPluginCapabilitiesResponse.newBuilder();
      response
          .addCapabilitiesBuilder()
          .getServiceBuilder()
          .setType(Csi.PluginCapability.Service.Type.CONTROLLER_SERVICE);
      answer(client, response.build());
    }

    @Override
    public void probe(Csi.ProbeRequest request, StreamObserver<Csi.ProbeResponse> client) {
      answer(client, Csi.ProbeResponse.getDefaultInstance());
    }
  }

  private final class ControllerService extends ControllerGrpc.ControllerImplBase {
    @Override
    public void controllerGetCapabilities(
        Csi.ControllerGetCapabilitiesRequest request,
        StreamObserver<Csi.ControllerGetCapabilitiesResponse> client) {
      var response = Csi.ControllerGetCapabilitiesResponse.newBuilder();
      response
          .addCapabilitiesBuilder()
          .getRpcBuilder()
          .setType(Csi.ControllerServiceCapability.RPC.Type.CREATE_DELETE_VOLUME);
      response
          .addCapabilitiesBuilder()
          .getRpcBuilder()
          .setType(Csi.ControllerServiceCapability.RPC.Type.PUBLISH_UNPUBLISH_VOLUME);
      answer(client, response.build());
    }

    @Override
    public void createVolume(
        Csi.CreateVolumeRequest request, StreamObserver<Csi.CreateVolumeResponse> client) {
      String id = "vol-" + request.getName();
      answer(
          client,
          Csi.CreateVolumeResponse.newBuilder()
              .setVolume(
                  Csi.Volume.newBuilder()
                      .setVolumeId(id)
                      .setCapacityBytes(request.getCapacityRange().getRequiredBytes()))
              .build(),
          () -> {
            authenticate(request.getSecretsMap());
            Files.setAttribute(
                Files.createDirectories(provider.resolve(id).resolve("data")), "unix:mode", 0777);
          });
    }

    @Override
    public void validateVolumeCapabilities(
        Csi.ValidateVolumeCapabilitiesRequest request,
        StreamObserver<Csi.ValidateVolumeCapabilitiesResponse> client) {
      answer(
          client,
          Csi.ValidateVolumeCapabilitiesResponse.getDefaultInstance(),
          () -> authenticate(request.getSecretsMap()));
    }

    @Override
    public void deleteVolume(
        Csi.DeleteVolumeRequest request, StreamObserver<Csi.DeleteVolumeResponse> client) {
      answer(
          client,
          Csi.DeleteVolumeResponse.getDefaultInstance(),
          () -> {
            authenticate(request.getSecretsMap());
            require(read(request.getVolumeId(), "attached").isEmpty(), "deleted while attached");
            Folders.delete(provider.resolve(request.getVolumeId()));
          });
    }

    @Override
    public void controllerPublishVolume(
        Csi.ControllerPublishVolumeRequest request,
        StreamObserver<Csi.ControllerPublishVolumeResponse> client) {
      answer(
          client,
          Csi.ControllerPublishVolumeResponse.newBuilder()
              .putPublishContext("device", "disk0")
              .build(),
          () -> {
            authenticate(request.getSecretsMap());
            require(
                List.of("", request.getNodeId()).contains(read(request.getVolumeId(), "attached")),
                "attached twice");
            change(
                request.getVolumeId(),
                "attached",
                request.getNodeId(),
                "attach " + request.getNodeId());
          });
    }

    @Override
    public void controllerUnpublishVolume(
        Csi.ControllerUnpublishVolumeRequest request,
        StreamObserver<Csi.ControllerUnpublishVolumeResponse> client) {
      String id = request.getVolumeId();
      answer(
          client,
          Csi.ControllerUnpublishVolumeResponse.getDefaultInstance(),
          () -> {
            authenticate(request.getSecretsMap());
            if (read(id, "attached").equals(request.getNodeId())) {
              takeBack(id, "pull " + request.getNodeId());
              Files.deleteIfExists(provider.resolve(id).resolve("staged"));
              change(id, "attached", "", "detach " + request.getNodeId());
            }
          });
    }
  }

  private final class NodeService extends NodeGrpc.NodeImplBase {
    @Override
    public void nodeGetInfo(
        Csi.NodeGetInfoRequest request, StreamObserver<Csi.NodeGetInfoResponse> client) {
      answer(client, Csi.NodeGetInfoResponse.newBuilder().setNodeId(node).build());
    }

    @Override
    public void nodeGetCapabilities(
        Csi.NodeGetCapabilitiesRequest request,
        StreamObserver<Csi.NodeGetCapabilitiesResponse> client) {
      var response = Csi.NodeGetCapabilitiesResponse.newBuilder();
      response
          .addCapabilitiesBuilder()
          .getRpcBuilder()
          .setType(Csi.NodeServiceCapability.RPC.Type.STAGE_UNSTAGE_VOLUME);
      answer(client, response.build());
    }

    @Override
    public void nodeStageVolume(
        Csi.NodeStageVolumeRequest request, StreamObserver<Csi.NodeStageVolumeResponse> client) {
      answer(
          client,
          Csi.NodeStageVolumeResponse.getDefaultInstance(),
          () -> {
            authenticate(request.getSecretsMap());
            require(
                read(request.getVolumeId(), "attached").equals(node)
                    && request.containsPublishContext("device"),
                "staged before it was attached");
            require(
                Files.isDirectory(Path.of(request.getStagingTargetPath())), "staged in no folder");
            var mount = request.getVolumeCapability().getMount();
            change(
                request.getVolumeId(),
                "staged",
                node,
                "stage %s %s %s".formatted(node, mount.getFsType(), mount.getMountFlagsList()));
          });
    }

    @Override
    public void nodePublishVolume(
        Csi.NodePublishVolumeRequest request,
        StreamObserver<Csi.NodePublishVolumeResponse> client) {
      String id = request.getVolumeId();
      answer(
          client,
          Csi.NodePublishVolumeResponse.getDefaultInstance(),
          () -> {
            require(read(id, "staged").equals(node), "published before it was staged");
            if (!read(id, "published").equals(request.getTargetPath())) {
              require(read(id, "published").isEmpty(), "published twice");
              Files.move(provider.resolve(id).resolve("data"), Path.of(request.getTargetPath()));
              change(id, "published", request.getTargetPath(), "mount " + node);
            }
          });
    }

    @Override
    public void nodeUnpublishVolume(
        Csi.NodeUnpublishVolumeRequest request,
        StreamObserver<Csi.NodeUnpublishVolumeResponse> client) {
      answer(
          client,
          Csi.NodeUnpublishVolumeResponse.getDefaultInstance(),
          () -> {
            if (Files.exists(provider.resolve(BUSY))) {
              throw Status.INTERNAL.withDescription("target is busy").asRuntimeException();
            }
            if (read(request.getVolumeId(), "published").equals(request.getTargetPath())) {
              takeBack(request.getVolumeId(), "unmount " + node);
            }
          });
    }

    @Override
    public void nodeUnstageVolume(
        Csi.NodeUnstageVolumeRequest request,
        StreamObserver<Csi.NodeUnstageVolumeResponse> client) {
      answer(
          client,
          Csi.NodeUnstageVolumeResponse.getDefaultInstance(),
          () -> {
            if (read(request.getVolumeId(), "staged").equals(node)) {
              require(read(request.getVolumeId(), "published").isEmpty(), "unstaged while mounted");
              change(request.getVolumeId(), "staged", "", "unstage " + node);
            }
          });
    }
  }
}
