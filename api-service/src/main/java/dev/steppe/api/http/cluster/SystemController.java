package dev.steppe.api.http.cluster;

import dev.steppe.api.audit.Act;
import dev.steppe.api.audit.AuditTrail;
import dev.steppe.api.http.query.WriteMapping;
import dev.steppe.api.retention.GarbageCollector;
import dev.steppe.api.security.Allow;
import dev.steppe.api.security.Who;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Cluster")
class SystemController {
  private final GarbageCollector garbage;

  private final AuditTrail audit;

  SystemController(GarbageCollector garbage, AuditTrail audit) {
    this.audit = audit;
    this.garbage = garbage;
  }

  @Operation(summary = "Delete what has ended, without waiting for its retention to run out")
  @Allow(Who.MANAGERS)
  @WriteMapping("/v1/system/gc")
  void collectGarbage() {
    audit.recordNow(new Act(Act.Kind.SYSTEM, "gc", "", "", ""));
    garbage.collectNow();
  }
}
