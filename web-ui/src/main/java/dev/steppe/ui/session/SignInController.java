package dev.steppe.ui.session;

import dev.steppe.api.platform.auth.Callers;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.ui.page.Pages;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpSession;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

@Controller
class SignInController {
  record Form(String next, boolean refused) {}

  private final Callers callers;

  SignInController(Callers callers) {
    this.callers = callers;
  }

  @GetMapping({"/ui/sign-in", "/ui/settings/tokens"})
  ModelAndView form(@RequestParam(defaultValue = "") String next) {
    return callers.enabled()
        ? Pages.still("sign-in", new Form(ownPage(next), false))
        : Pages.redirect("/ui");
  }

  @PostMapping("/ui/sign-in")
  ModelAndView signIn(
      @RequestParam String token,
      @RequestParam(defaultValue = "") String next,
      @RequestParam(name = BrowserKeyFilter.FIELD, defaultValue = "") String key,
      HttpServletRequest request) {
    if (!BrowserKeyFilter.isKey(key)) {
      throw Refusal.invalid(
          "Signing in needs JavaScript and local storage. Allow them for this site.");
    }
    if (!callers.of(token.strip()).hasToken()) {
      return Pages.withStatus(
          HttpStatus.FORBIDDEN, Pages.still("sign-in", new Form(ownPage(next), true)));
    }
    // A new session, so that an ID that someone planted beforehand is worth nothing.
    end(request);
    request.getSession().setAttribute(SessionFilter.SECRET, token.strip());
    BrowserKeyFilter.bind(request.getSession(), key);
    return Pages.redirect(ownPage(next));
  }

  @PostMapping("/ui/sign-out")
  ModelAndView signOut(HttpServletRequest request) {
    end(request);
    return Pages.redirect("/ui/sign-in");
  }

  private static void end(HttpServletRequest request) {
    HttpSession session = request.getSession(false);
    if (session != null) {
      session.invalidate();
    }
  }

  /** A link to the sign-in page must not be able to send anyone on to another site. */
  private static String ownPage(String path) {
    return path.matches("/ui([/?][!-~]*)?") ? path : "/ui";
  }
}
