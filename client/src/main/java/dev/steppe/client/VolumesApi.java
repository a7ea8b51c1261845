package dev.steppe.client;

import dev.steppe.wire.volume.CsiVolumeSpec;
import dev.steppe.wire.volume.CsiVolumeView;
import dev.steppe.wire.volume.HostVolumeSpec;
import dev.steppe.wire.volume.HostVolumeView;
import dev.steppe.wire.volume.PluginView;
import dev.steppe.wire.volume.StickyClaimView;
import dev.steppe.wire.volume.VolumeStub;
import java.util.List;

/** Volumes and CSI plugins. A volume's type is {@code csi} or {@code host}. */
public record VolumesApi(Transport http) {
  public ApiQuery<List<VolumeStub>> list(String type) {
    return http.list(ApiPath.of("volumes").with("type", type), VolumeStub.class);
  }

  public ApiQuery<CsiVolumeView> csi(String id) {
    return http.query(ApiPath.of("volume/csi/{}", id), CsiVolumeView.class);
  }

  public ApiQuery<HostVolumeView> host(String id) {
    return http.query(ApiPath.of("volume/host/{}", id), HostVolumeView.class);
  }

  /** Registers the volume, having it created first if {@code create}. */
  public CsiVolumeView put(CsiVolumeSpec spec, boolean create) {
    ApiPath path =
        ApiPath.of(create ? "volume/csi/{}/create" : "volume/csi/{}", String.valueOf(spec.id()));
    return http.put(
            path,
            new CsiVolumeSpec.CsiVolumesRequest(List.of(spec)),
            CsiVolumeView.CsiVolumesResponse.class)
        .volumes()
        .getFirst();
  }

  public HostVolumeView put(HostVolumeSpec spec, boolean create) {
    return http.put(
            ApiPath.of(create ? "volume/host/create" : "volume/host/register"),
            new HostVolumeSpec.HostVolumeRequest(spec),
            HostVolumeView.HostVolumeResponse.class)
        .volume();
  }

  public void deregister(String id, boolean force) {
    http.delete(ApiPath.of("volume/csi/{}", id).with("force", force));
  }

  public void deleteCsi(String id) {
    http.delete(ApiPath.of("volume/csi/{}/delete", id));
  }

  public void deleteHost(String id, boolean force) {
    http.delete(ApiPath.of("volume/host/{}", id).with("force", force));
  }

  public void detach(String id, String node) {
    http.delete(ApiPath.of("volume/csi/{}/detach", id).with("node", node));
  }

  public ApiQuery<List<StickyClaimView>> stickyClaims() {
    return http.list(ApiPath.of("volumes/claims"), StickyClaimView.class);
  }

  public void deleteStickyClaim(String id) {
    http.delete(ApiPath.of("volumes/claim/{}", id));
  }

  public ApiQuery<List<PluginView>> plugins() {
    return http.list(ApiPath.of("plugins"), PluginView.class);
  }

  public ApiQuery<PluginView> plugin(String id) {
    return http.query(ApiPath.of("plugin/csi/{}", id), PluginView.class);
  }
}
