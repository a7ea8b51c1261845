package dev.steppe.ui.page;

import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.servlet.ModelAndView;

@Controller
class UnknownPageController {

  /** Controllers are asked before files and redirects, so the addresses of those are left out. */
  @GetMapping("/ui/{section:(?!assets$|servers$|evaluations$).+}/**")
  ModelAndView unknown(@ModelAttribute(name = "viewer", binding = false) Viewer viewer) {
    viewer.requireSomething();
    var problem = new PageAdvice.Problem("Not found", "The dashboard has no page at this address.");
    return Pages.withStatus(HttpStatus.NOT_FOUND, Pages.still("problem", problem));
  }
}
