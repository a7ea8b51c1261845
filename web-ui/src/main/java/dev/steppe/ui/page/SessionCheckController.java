package dev.steppe.ui.page;

import org.springframework.http.ResponseEntity;
import org.springframework.security.web.csrf.CsrfToken;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.ModelAttribute;

/** Every open page asks this, so that none outlives its token, and again before it sends a form. */
@Controller
class SessionCheckController {
  @GetMapping("/ui/session")
  ResponseEntity<Void> check(
      @ModelAttribute(name = "viewer", binding = false) Viewer viewer, CsrfToken csrf) {
    return ResponseEntity.noContent()
        .header("Steppe-Viewer", viewer.id())
        .header("Steppe-Csrf", csrf.getToken())
        .build();
  }
}
