package dev.steppe.api.audit;

import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.auth.Who;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.web.BlockingReads;
import dev.steppe.api.platform.web.ReadQuery;
import dev.steppe.api.platform.web.Responses;
import dev.steppe.wire.event.AuditEntryView;
import dev.steppe.wire.json.WireNames;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Events")
class AuditController {
  private static final int LARGEST_PAGE = 1000;

  private final AuditTrail trail;
  private final BlockingReads reads;

  AuditController(AuditTrail trail, BlockingReads reads) {
    this.trail = trail;
    this.reads = reads;
  }

  @Operation(
      summary = "List who changed what, newest first; of every namespace unless one is named")
  @Allow(Who.KNOWN_CALLERS)
  @GetMapping("/v1/steppe/audit")
  ResponseEntity<List<AuditEntryView>> listAuditEntries(
      @Parameter(
              description =
                  "`job`, `allocation`, `variable`, `node`, `namespace`, `system`, `policy`, `role`, `auth-method`, `binding-rule` or `token`.")
          @RequestParam(defaultValue = "")
          String kind,
      @Parameter(description = "The ID, name or path of what was changed.")
          @RequestParam(defaultValue = "")
          String subject,
      @Parameter(description = "The most entries to return, up to 1000.")
          @RequestParam(name = "per_page", defaultValue = "100")
          int perPage,
      @Parameter(description = "The `X-Nomad-NextToken` of the page before.")
          @RequestParam(name = "next_token", defaultValue = "0")
          long before,
      ReadQuery query,
      Caller caller) {
    if (perPage < 1 || perPage > LARGEST_PAGE) {
      throw Refusal.invalid(
          "Invalid per_page: give a number from 1 to %d.".formatted(LARGEST_PAGE));
    }
    var wanted =
        new AuditQuery(query.scope().named().orElse("*"), kind(kind), subject, before, perPage + 1);
    long index = reads.await(query, AuditTrail.TOPIC);
    List<AuditEntry> found = trail.read(caller, wanted);
    List<AuditEntryView> page = found.stream().limit(perPage).map(AuditEntry::view).toList();
    return found.size() > perPage
        ? Responses.page(index, page, Long.toString(page.getLast().id()))
        : Responses.at(index, page);
  }

  private static AuditEvent.@Nullable Kind kind(String text) {
    List<String> known = Stream.of(AuditEvent.Kind.values()).map(WireNames::of).toList();
    if (!text.isEmpty() && !known.contains(text)) {
      throw Refusal.invalid("Invalid kind: use one of %s.".formatted(String.join(", ", known)));
    }
    return text.isEmpty()
        ? null
        : AuditEvent.Kind.valueOf(text.toUpperCase(Locale.ROOT).replace('-', '_'));
  }
}
