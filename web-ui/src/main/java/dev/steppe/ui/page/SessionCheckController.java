package dev.steppe.ui.page;

import dev.steppe.api.platform.auth.Caller;
import org.springframework.http.ResponseEntity;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;

/** Every open page asks this, so that none outlives its token. */
@Controller
class SessionCheckController {
  @GetMapping("/ui/session")
  ResponseEntity<Void> check() {
    Caller caller = Caller.current();
    return ResponseEntity.noContent()
        .header("Steppe-Signed-In", Boolean.toString(caller.hasToken()))
        .build();
  }
}
