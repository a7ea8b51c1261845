package dev.steppe.api.storage;

import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.auth.In;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.api.platform.web.BlockingReads;
import dev.steppe.api.platform.web.NamespaceScope;
import dev.steppe.api.platform.web.ReadQuery;
import dev.steppe.api.platform.web.Responses;
import dev.steppe.api.platform.web.WriteMapping;
import dev.steppe.api.volume.VolumeTopics;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.acl.Privilege;
import dev.steppe.core.volume.CsiVolume;
import dev.steppe.wire.volume.CsiVolumeSpec;
import dev.steppe.wire.volume.CsiVolumeView;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Volumes")
class CsiVolumeController {
  private final CsiVolumes volumes;
  private final VolumeViews views;
  private final BlockingReads reads;

  CsiVolumeController(CsiVolumes volumes, VolumeViews views, BlockingReads reads) {
    this.volumes = volumes;
    this.views = views;
    this.reads = reads;
  }

  @Operation(summary = "Read a CSI volume and its claims")
  @Allow(with = {Capability.CSI_READ_VOLUME, Capability.CSI_MOUNT_VOLUME, Capability.READ_JOB})
  @GetMapping("/v1/volume/csi/{id}")
  ResponseEntity<CsiVolumeView> getCsiVolume(
      @PathVariable String id, ReadQuery query, NamespaceScope scope) {
    return reads.answer(
        query, VolumeTopics.VOLUMES, () -> views.csi(volumes.get(scope.namespace(), id)));
  }

  @Operation(summary = "Register a volume that its provider already has, or change one")
  @Allow(with = Capability.CSI_WRITE_VOLUME, in = In.BODY)
  @WriteMapping("/v1/volume/csi/{id}")
  ResponseEntity<CsiVolumeView.CsiVolumesResponse> registerCsiVolume(
      @PathVariable String id,
      @RequestBody CsiVolumeSpec.CsiVolumesRequest request,
      NamespaceScope scope,
      Caller caller) {
    return put(id, request, scope, caller, false);
  }

  @Operation(summary = "Have a plugin create a volume, and register it")
  @Allow(with = Capability.CSI_WRITE_VOLUME, in = In.BODY)
  @WriteMapping("/v1/volume/csi/{id}/create")
  ResponseEntity<CsiVolumeView.CsiVolumesResponse> createCsiVolume(
      @PathVariable String id,
      @RequestBody CsiVolumeSpec.CsiVolumesRequest request,
      NamespaceScope scope,
      Caller caller) {
    return put(id, request, scope, caller, true);
  }

  @Operation(summary = "Forget a CSI volume, and leave its data")
  @Allow(with = Capability.CSI_WRITE_VOLUME)
  @DeleteMapping("/v1/volume/csi/{id}")
  ResponseEntity<Void> deregisterCsiVolume(
      @PathVariable String id,
      @RequestParam(defaultValue = "false") boolean force,
      NamespaceScope scope) {
    return Responses.done(volumes.deregister(scope.namespace(), id, force));
  }

  @Operation(summary = "Have a plugin destroy a volume and its data")
  @Allow(with = Capability.CSI_WRITE_VOLUME)
  @DeleteMapping("/v1/volume/csi/{id}/delete")
  ResponseEntity<Void> deleteCsiVolume(
      @PathVariable String id,
      @RequestHeader(name = "X-Nomad-CSI-Secrets", defaultValue = "") String secrets,
      NamespaceScope scope,
      Caller caller) {
    caller.require(Privilege.PLUGIN_READ);
    Map<String, String> given = new HashMap<>();
    for (String pair : secrets.isEmpty() ? new String[0] : secrets.split(",", -1)) {
      String[] parts = pair.split("=", 2);
      VolumeSpecs.refuseIf(
          parts.length != 2, "X-Nomad-CSI-Secrets must hold KEY=VALUE pairs, separated by commas.");
      given.put(parts[0], parts[1]);
    }
    return Responses.done(volumes.delete(scope.namespace(), id, given));
  }

  @Operation(summary = "Detach a CSI volume from a node that cannot unmount it")
  @Allow(with = {Capability.CSI_MOUNT_VOLUME, Capability.CSI_WRITE_VOLUME})
  @DeleteMapping("/v1/volume/csi/{id}/detach")
  ResponseEntity<Void> detachCsiVolume(
      @PathVariable String id, @RequestParam UUID node, NamespaceScope scope, Caller caller) {
    caller.require(Privilege.PLUGIN_READ);
    return Responses.done(volumes.detach(scope.namespace(), id, node));
  }

  private ResponseEntity<CsiVolumeView.CsiVolumesResponse> put(
      String id,
      CsiVolumeSpec.CsiVolumesRequest request,
      NamespaceScope scope,
      Caller caller,
      boolean creating) {
    caller.require(Privilege.PLUGIN_READ);
    List<CsiVolumeSpec> specs = VolumeSpecs.items(request.volumes());
    VolumeSpecs.refuseIf(
        specs.size() != 1 || !id.equals(specs.getFirst().id()),
        "Volumes must hold one volume, whose ID is the one in the path.");
    CsiVolumeSpec spec = specs.getFirst();
    String namespace = VolumeSpecs.namespace(spec.namespace(), scope);
    caller.require(Capability.CSI_WRITE_VOLUME, namespace);
    Stored<CsiVolume> stored =
        volumes.put(
            VolumeSpecs.csi(spec, namespace, creating), VolumeSpecs.secrets(spec), creating);
    return Responses.at(
        stored.modifyIndex(), new CsiVolumeView.CsiVolumesResponse(List.of(views.csi(stored))));
  }
}
