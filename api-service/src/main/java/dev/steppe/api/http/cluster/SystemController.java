package dev.steppe.api.http.cluster;

import dev.steppe.api.http.query.WriteMapping;
import dev.steppe.api.retention.GarbageCollector;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Cluster")
class SystemController {
  private final GarbageCollector garbage;

  SystemController(GarbageCollector garbage) {
    this.garbage = garbage;
  }

  @Operation(summary = "Delete what has ended, without waiting for its retention to run out")
  @WriteMapping("/v1/system/gc")
  void collectGarbage() {
    garbage.collectNow();
  }
}
