package dev.steppe.api.retention;

import dev.steppe.api.audit.AuditEvent;
import dev.steppe.api.audit.AuditTrail;
import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.Who;
import dev.steppe.api.platform.web.WriteMapping;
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
    audit.recordNow(new AuditEvent(AuditEvent.Kind.SYSTEM, "gc", "", "", ""));
    garbage.collectNow();
  }
}
