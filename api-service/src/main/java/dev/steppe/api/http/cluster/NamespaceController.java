package dev.steppe.api.http.cluster;

import dev.steppe.api.http.query.ListQuery;
import dev.steppe.api.http.query.ReadQuery;
import dev.steppe.api.http.query.Reads;
import dev.steppe.api.http.query.Scope;
import dev.steppe.api.store.Refusal;
import dev.steppe.api.store.Topic;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Cluster")
class NamespaceController {
  private static final NamespaceView DEFAULT =
      new NamespaceView(Scope.DEFAULT_NAMESPACE, "The default namespace.");

  /** Nothing changes the namespaces, so a blocking query waits out its time. */
  private static final Topic NAMESPACES = new Topic("namespaces");

  private final Reads reads;

  NamespaceController(Reads reads) {
    this.reads = reads;
  }

  @Operation(summary = "List namespaces")
  @GetMapping("/v1/namespaces")
  ResponseEntity<List<NamespaceView>> listNamespaces(ListQuery query) {
    return reads.list(
        query,
        NAMESPACES,
        () ->
            DEFAULT.name().startsWith(query.prefix()) ? List.of(DEFAULT) : List.<NamespaceView>of(),
        NamespaceView::name);
  }

  @Operation(summary = "Read a namespace")
  @GetMapping("/v1/namespace/{name}")
  ResponseEntity<NamespaceView> getNamespace(@PathVariable String name, ReadQuery query) {
    if (!name.equals(DEFAULT.name())) {
      throw Refusal.notFound("Namespace");
    }
    return reads.answer(query, NAMESPACES, () -> DEFAULT);
  }
}
