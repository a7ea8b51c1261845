package dev.steppe.ui.page;

import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.db.Troubles;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.core.periodic.DispatchRefusedException;
import dev.steppe.core.schedule.RefusedException;
import dev.steppe.jobspec.hcl.source.DiagnosticsException;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Set;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpStatus;
import org.springframework.util.StringUtils;
import org.springframework.web.bind.MissingServletRequestParameterException;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.method.annotation.MethodArgumentTypeMismatchException;
import org.springframework.web.servlet.ModelAndView;

/** Gives every page its viewer, and turns a refusal into a page that says why. */
@ControllerAdvice("dev.steppe.ui")
@Order(Ordered.HIGHEST_PRECEDENCE)
class PageAdvice {
  record Problem(String title, String message) {}

  private static final Set<HttpStatus> PASSING =
      Set.of(HttpStatus.NOT_FOUND, HttpStatus.FORBIDDEN, HttpStatus.SERVICE_UNAVAILABLE);

  private final Viewers viewers;
  private final Troubles troubles;

  PageAdvice(Viewers viewers, Troubles troubles) {
    this.troubles = troubles;
    this.viewers = viewers;
  }

  @ModelAttribute("viewer")
  Viewer viewer() {
    return viewers.current();
  }

  @ModelAttribute
  void trouble(HttpServletRequest request) {
    request.setAttribute(Pages.TROUBLE, troubles.describe());
  }

  @ExceptionHandler
  ModelAndView refused(Refusal refusal, HttpServletRequest request) {
    return switch (refusal.kind()) {
      case NOT_FOUND ->
          problem(
              HttpStatus.NOT_FOUND,
              "Not found",
              StringUtils.capitalize(refusal.getMessage())
                  + ". It may have been purged or collected.",
              request);
      case FORBIDDEN ->
          Caller.current().hasToken()
              ? problem(
                  HttpStatus.FORBIDDEN,
                  "Your token does not allow this",
                  refusal.getMessage(),
                  request)
              : signIn(request);
      case INVALID, TOO_LARGE ->
          problem(HttpStatus.BAD_REQUEST, "That cannot be done", refusal.getMessage(), request);
      case CONFLICT, STALE_INDEX ->
          problem(HttpStatus.CONFLICT, "Nothing was done", refusal.getMessage(), request);
      case UNAVAILABLE, BUSY, ABANDONED ->
          problem(
              HttpStatus.SERVICE_UNAVAILABLE, "Not available now", refusal.getMessage(), request);
    };
  }

  @ExceptionHandler({
    RefusedException.class,
    DispatchRefusedException.class,
    DiagnosticsException.class
  })
  ModelAndView notPossible(RuntimeException refusal, HttpServletRequest request) {
    return problem(
        HttpStatus.CONFLICT, "Nothing was done", String.valueOf(refusal.getMessage()), request);
  }

  @ExceptionHandler
  ModelAndView malformed(MethodArgumentTypeMismatchException wrong, HttpServletRequest request) {
    return problem(
        HttpStatus.BAD_REQUEST,
        "That is not right",
        "\"%s\" is not a valid %s.".formatted(wrong.getValue(), wrong.getName()),
        request);
  }

  @ExceptionHandler
  ModelAndView incomplete(
      MissingServletRequestParameterException missing, HttpServletRequest request) {
    return problem(
        HttpStatus.BAD_REQUEST,
        "That address is not complete",
        "It lacks \"%s\".".formatted(missing.getParameterName()),
        request);
  }

  /** What may pass stays live, so that a job appears as soon as it is run, or may be read. */
  private ModelAndView problem(
      HttpStatus status, String title, String message, HttpServletRequest request) {
    var problem = new Problem(title, message);
    boolean live = PASSING.contains(status) && request.getMethod().equals("GET");
    ModelAndView page =
        (live ? Pages.live("problem", problem) : Pages.still("problem", problem))
            .addObject("viewer", viewer());
    return Pages.isRefresh() ? page : Pages.withStatus(status, page);
  }

  private static ModelAndView signIn(HttpServletRequest request) {
    if (Pages.isRefresh()) {
      return new ModelAndView((_, _, response) -> response.setHeader("HX-Refresh", "true"));
    }
    String query = request.getQueryString() == null ? "" : "?" + request.getQueryString();
    return Pages.redirect(
        Links.signIn(request.getMethod().equals("GET") ? request.getRequestURI() + query : "/ui"));
  }
}
