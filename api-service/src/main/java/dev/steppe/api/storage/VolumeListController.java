package dev.steppe.api.storage;

import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.auth.In;
import dev.steppe.api.platform.auth.Who;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.api.platform.web.BlockingReads;
import dev.steppe.api.platform.web.ListQuery;
import dev.steppe.api.platform.web.NamespaceScope;
import dev.steppe.api.platform.web.ReadQuery;
import dev.steppe.api.volume.VolumeStore;
import dev.steppe.api.volume.VolumeTopics;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.acl.Privilege;
import dev.steppe.wire.volume.PluginView;
import dev.steppe.wire.volume.VolumeStub;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Volumes")
class VolumeListController {
  private final VolumeStore store;
  private final VolumeViews views;
  private final CsiPlugins plugins;
  private final BlockingReads reads;

  VolumeListController(
      VolumeStore store, VolumeViews views, CsiPlugins plugins, BlockingReads reads) {
    this.store = store;
    this.views = views;
    this.plugins = plugins;
    this.reads = reads;
  }

  @Operation(summary = "List CSI volumes or dynamic host volumes")
  @Allow(
      with = {Capability.CSI_LIST_VOLUME, Capability.HOST_VOLUME_READ},
      in = In.LISTED)
  @GetMapping("/v1/volumes")
  ResponseEntity<List<VolumeStub>> listVolumes(
      @RequestParam(defaultValue = "") String type,
      @RequestParam(name = "node_id", defaultValue = "") String node,
      @RequestParam(name = "plugin_id", defaultValue = "") String plugin,
      @RequestParam(name = "node_pool", defaultValue = "") String pool,
      ListQuery query,
      NamespaceScope scope,
      Caller caller) {
    VolumeSpecs.refuseIf(
        !Set.of("csi", "host").contains(type), "The parameter type must be csi or host.");
    Capability needed =
        type.equals("csi") ? Capability.CSI_LIST_VOLUME : Capability.HOST_VOLUME_READ;
    if (!scope.isEverywhere()) {
      caller.require(needed, scope.namespace());
    }
    return reads.list(
        query,
        VolumeTopics.VOLUMES,
        () -> {
          List<VolumeStub> all =
              type.equals("csi")
                  ? views.csiStubs(store.csi(scope.listed()), scope.listed(), node)
                  : views.hostStubs(store.dynamic(scope.listed())).stream()
                      .filter(each -> each.nodeId().startsWith(node))
                      .toList();
          return caller.visible(all, needed, VolumeStub::namespace).stream()
              .filter(each ->
                  each.id().startsWith(query.prefix())
                      && (plugin.isEmpty() || each.pluginId().equals(plugin))
                      && (pool.isEmpty() || each.nodePool().equals(pool)))
              .toList();
        },
        each -> each.namespace() + "." + each.id());
  }

  @Operation(summary = "List the CSI plugins, without their tasks")
  @Allow(Who.PLUGIN_LISTERS)
  @GetMapping("/v1/plugins")
  ResponseEntity<List<PluginView>> listPlugins(ListQuery query, Caller caller) {
    return reads.list(
        query,
        Topic.NODES,
        () ->
            plugins.all().values().stream()
                .filter(each -> each.id().startsWith(query.prefix()))
                .map(each -> VolumeViews.plugin(each, _ -> false, caller))
                .toList(),
        PluginView::id);
  }

  @Operation(summary = "Read a CSI plugin")
  @Allow(Who.PLUGIN_LISTERS)
  @GetMapping("/v1/plugin/csi/{id}")
  ResponseEntity<PluginView> getPlugin(@PathVariable String id, ReadQuery query, Caller caller) {
    caller.require(Privilege.PLUGIN_READ);
    return reads.answer(
        query,
        Topic.NODES,
        () ->
            VolumeViews.plugin(
                Optional.ofNullable(plugins.all().get(id))
                    .orElseThrow(() -> Refusal.notFound("plugin")),
                _ -> true,
                caller));
  }
}
