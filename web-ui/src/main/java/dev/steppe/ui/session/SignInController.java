package dev.steppe.ui.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steppe.api.acl.OneTimeTokens;
import dev.steppe.api.login.Logins;
import dev.steppe.api.platform.auth.Callers;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.web.RequestFields;
import dev.steppe.ui.page.Pages;
import dev.steppe.wire.acl.OidcRequest;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpSession;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseCookie;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.CookieValue;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

@Controller
class SignInController {
  /** {@code methods} are the auth methods that a person can choose. */
  record Form(String next, String problem, List<String> methods) {}

  /** A form that goes on with a sign-in, since only a form can carry the browser's key. */
  record Step(String action, Map<String, String> fields, boolean automatic) {}

  record Departure(String address) {}

  /**
   * Where providers send people back to. It is Nomad's, so a provider's client can stay as it is.
   */
  private static final String RETURN = "/ui/settings/tokens";

  /** Which auth method was chosen, and for which page. The state would not fit another method. */
  private static final String CHOICE = "STEPPE_LOGIN";

  private final Callers callers;
  private final Logins logins;
  private final OneTimeTokens oneTime;

  SignInController(Callers callers, Logins logins, OneTimeTokens oneTime) {
    this.callers = callers;
    this.logins = logins;
    this.oneTime = oneTime;
  }

  @GetMapping("/ui/sign-in")
  ModelAndView form(
      @RequestParam(defaultValue = "") String next, @RequestParam(defaultValue = "") String ott) {
    if (!callers.enabled()) {
      return Pages.redirect(ownPage(next));
    }
    // It waits for a click: a link from someone else must not sign anyone in as them unawares.
    return ott.isEmpty()
        ? formWith("", next)
        : Pages.still(
            "sign-in-step",
            new Step("/ui/sign-in/link", Map.of("ott", ott, "next", ownPage(next)), false));
  }

  @PostMapping("/ui/sign-in")
  ModelAndView signIn(
      @RequestParam String token,
      @RequestParam(defaultValue = "") String next,
      HttpServletRequest request) {
    String key = keyOf(request);
    return callers.of(token.strip()).hasToken()
        ? enter(token.strip(), key, next, request)
        : Pages.withStatus(
            HttpStatus.FORBIDDEN, formWith("That token is unknown or has expired.", next));
  }

  @PostMapping("/ui/sign-in/link")
  ModelAndView signInByLink(
      @RequestParam String ott,
      @RequestParam(defaultValue = "") String next,
      HttpServletRequest request) {
    String key = keyOf(request);
    return attempt(next, () -> enter(oneTime.exchange(ott), key, next, request));
  }

  @PostMapping("/ui/sign-in/provider")
  ModelAndView leaveForProvider(
      @RequestParam String method,
      @RequestParam(defaultValue = "") String next,
      HttpServletRequest request,
      HttpServletResponse response) {
    return attempt(
        next,
        () -> {
          String address =
              logins.begin(
                  new OidcRequest(
                      method, returnAddress(request), keyOf(request), null, null, null));
          String choice = method + ":" + URLEncoder.encode(ownPage(next), UTF_8);
          response.addHeader(
              HttpHeaders.SET_COOKIE,
              ResponseCookie.from(CHOICE, choice)
                  .path("/ui")
                  .httpOnly(true)
                  .secure(request.isSecure())
                  .sameSite("Lax")
                  .maxAge(Duration.ofHours(1))
                  .build()
                  .toString());
          // The content policy lets no form lead to another site, even by a redirect.
          response.setHeader("Refresh", "0; url=" + address);
          return Pages.still("sign-in-departure", new Departure(address));
        });
  }

  @GetMapping(RETURN)
  ModelAndView returnFromProvider(
      @RequestParam(defaultValue = "") String code,
      @RequestParam(defaultValue = "") String state,
      @RequestParam(defaultValue = "") String iss,
      @RequestParam(defaultValue = "") String error) {
    if (!error.isEmpty()) {
      // Anyone can write this address, so none of its text is shown but a plain code.
      return formWith(
          "The provider did not sign you in (%s)."
              .formatted(error.matches("[a-z_]{1,40}") ? error : "unknown error"),
          "");
    }
    return code.isEmpty()
        ? form("", "")
        : Pages.still(
            "sign-in-step",
            new Step("/ui/sign-in/finish", Map.of("code", code, "state", state, "iss", iss), true));
  }

  @PostMapping("/ui/sign-in/finish")
  ModelAndView finish(
      @RequestParam String code,
      @RequestParam String state,
      @RequestParam String iss,
      @CookieValue(name = CHOICE, defaultValue = "") String choice,
      HttpServletRequest request) {
    // Spring has decoded the cookie.
    String[] chosen = choice.split(":", 2);
    if (chosen.length < 2) {
      return Pages.withStatus(
          HttpStatus.FORBIDDEN, formWith("This browser began no sign-in. Begin again.", ""));
    }
    String key = keyOf(request);
    return attempt(
        chosen[1],
        () ->
            enter(
                logins
                    .finish(
                        new OidcRequest(chosen[0], returnAddress(request), key, state, code, iss))
                    .secret(),
                key,
                chosen[1],
                request));
  }

  @PostMapping("/ui/sign-out")
  ModelAndView signOut(HttpServletRequest request) {
    end(request);
    return Pages.redirect("/ui/sign-in");
  }

  private ModelAndView formWith(String problem, String next) {
    return Pages.still("sign-in", new Form(ownPage(next), problem, logins.forPeople()));
  }

  private ModelAndView attempt(String next, Supplier<ModelAndView> step) {
    if (!callers.enabled()) {
      return Pages.redirect("/ui");
    }
    try {
      return step.get();
    } catch (Refusal refusal) {
      return Pages.withStatus(HttpStatus.FORBIDDEN, formWith(refusal.getMessage(), next));
    }
  }

  private static ModelAndView enter(
      String secret, String key, String next, HttpServletRequest request) {
    // A new session, so that an ID that someone planted beforehand is worth nothing.
    end(request);
    request.getSession().setAttribute(SessionFilter.SECRET, secret);
    BrowserKeyFilter.bind(request.getSession(), key);
    return Pages.redirect(ownPage(next));
  }

  /** It is also the client's nonce, so a sign-in can end only in the browser that began it. */
  private static String keyOf(HttpServletRequest request) {
    String key = RequestFields.text(request.getParameter(BrowserKeyFilter.FIELD));
    if (!BrowserKeyFilter.isKey(key)) {
      throw Refusal.invalid(
          "Signing in needs JavaScript and local storage. Allow them for this site.");
    }
    return key;
  }

  /** Behind a proxy, only the browser knows the scheme. The auth method must allow the result. */
  private static String returnAddress(HttpServletRequest request) {
    return RequestFields.text(request.getHeader(HttpHeaders.ORIGIN)) + RETURN;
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
