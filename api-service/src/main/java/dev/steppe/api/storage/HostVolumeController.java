package dev.steppe.api.storage;

import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.auth.In;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.api.platform.web.BlockingReads;
import dev.steppe.api.platform.web.ListQuery;
import dev.steppe.api.platform.web.NamespaceScope;
import dev.steppe.api.platform.web.ReadQuery;
import dev.steppe.api.platform.web.RequestFields;
import dev.steppe.api.platform.web.Responses;
import dev.steppe.api.platform.web.WriteMapping;
import dev.steppe.api.volume.VolumeStore;
import dev.steppe.api.volume.VolumeTopics;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.volume.DynamicVolume;
import dev.steppe.wire.volume.HostVolumeSpec;
import dev.steppe.wire.volume.HostVolumeView;
import dev.steppe.wire.volume.StickyClaimView;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import java.util.Map;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Volumes")
class HostVolumeController {
  private final HostVolumes volumes;
  private final VolumeStore store;
  private final VolumeViews views;
  private final BlockingReads reads;

  HostVolumeController(
      HostVolumes volumes, VolumeStore store, VolumeViews views, BlockingReads reads) {
    this.volumes = volumes;
    this.store = store;
    this.views = views;
    this.reads = reads;
  }

  @Operation(summary = "Read a dynamic host volume")
  @Allow(with = Capability.HOST_VOLUME_READ)
  @GetMapping("/v1/volume/host/{id}")
  ResponseEntity<HostVolumeView> getHostVolume(
      @PathVariable String id, ReadQuery query, NamespaceScope scope) {
    return reads.answer(
        query, VolumeTopics.VOLUMES, () -> views.host(volumes.get(scope.namespace(), id)));
  }

  @Operation(summary = "Make a folder on a node as a host volume, or change one")
  @Allow(with = Capability.HOST_VOLUME_CREATE, in = In.BODY)
  @WriteMapping("/v1/volume/host/create")
  ResponseEntity<HostVolumeView.HostVolumeResponse> createHostVolume(
      @RequestBody HostVolumeSpec.HostVolumeRequest request, NamespaceScope scope, Caller caller) {
    return put(request, scope, caller, Capability.HOST_VOLUME_CREATE);
  }

  @Operation(summary = "Offer a path that a node already has as a host volume, or change one")
  @Allow(with = Capability.HOST_VOLUME_REGISTER, in = In.BODY)
  @WriteMapping("/v1/volume/host/register")
  ResponseEntity<HostVolumeView.HostVolumeResponse> registerHostVolume(
      @RequestBody HostVolumeSpec.HostVolumeRequest request, NamespaceScope scope, Caller caller) {
    return put(request, scope, caller, Capability.HOST_VOLUME_REGISTER);
  }

  @Operation(summary = "Delete a dynamic host volume, with its data if it was created")
  @Allow(with = Capability.HOST_VOLUME_DELETE)
  @DeleteMapping("/v1/volume/host/{id}")
  ResponseEntity<Map<String, Long>> deleteHostVolume(
      @PathVariable String id,
      @RequestParam(defaultValue = "false") boolean force,
      NamespaceScope scope) {
    long index = volumes.delete(scope.namespace(), id, force);
    return Responses.at(index, Map.of("Index", index));
  }

  @Operation(summary = "List the ties of instances to their sticky host volumes")
  @Allow(with = Capability.HOST_VOLUME_READ, in = In.LISTED)
  @GetMapping("/v1/volumes/claims")
  ResponseEntity<List<StickyClaimView>> listStickyClaims(
      @RequestParam(name = "claim_id", defaultValue = "") String id,
      @RequestParam(name = "job_id", defaultValue = "") String job,
      @RequestParam(name = "task_group", defaultValue = "") String group,
      @RequestParam(name = "volume_name", defaultValue = "") String name,
      ListQuery query,
      NamespaceScope scope,
      Caller caller) {
    return reads.list(
        query,
        VolumeTopics.VOLUMES,
        () ->
            caller
                .visible(
                    store.ties(scope.listed()).stream().map(VolumeViews::tie).toList(),
                    Capability.HOST_VOLUME_READ,
                    StickyClaimView::namespace)
                .stream()
                .filter(each ->
                    each.id().startsWith(query.prefix())
                        && each.id().startsWith(id)
                        && (job.isEmpty() || each.jobId().equals(job))
                        && (group.isEmpty() || each.taskGroupName().equals(group))
                        && (name.isEmpty() || each.volumeName().equals(name)))
                .toList(),
        StickyClaimView::id);
  }

  @Operation(summary = "Let an instance's next allocation take another volume than its sticky one")
  @Allow(with = Capability.HOST_VOLUME_WRITE)
  @DeleteMapping("/v1/volumes/claim/{id}")
  ResponseEntity<Void> deleteStickyClaim(@PathVariable String id, NamespaceScope scope) {
    return Responses.done(volumes.untie(scope.namespace(), id));
  }

  private ResponseEntity<HostVolumeView.HostVolumeResponse> put(
      HostVolumeSpec.HostVolumeRequest request,
      NamespaceScope scope,
      Caller caller,
      Capability needed) {
    HostVolumeSpec spec = RequestFields.required(request.volume(), "Volume");
    String namespace = VolumeSpecs.namespace(spec.namespace(), scope);
    caller.require(needed, namespace);
    Stored<DynamicVolume> stored =
        volumes.put(spec, namespace, needed == Capability.HOST_VOLUME_CREATE);
    return Responses.at(
        stored.modifyIndex(), new HostVolumeView.HostVolumeResponse(views.host(stored)));
  }
}
