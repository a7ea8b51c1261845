package dev.steppe.ui.page;

import dev.steppe.api.platform.error.DatabaseOutage;
import dev.steppe.api.platform.error.PlainErrors;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpStatus;
import org.springframework.http.HttpStatusCode;
import org.springframework.stereotype.Component;
import org.springframework.web.filter.OncePerRequestFilter;
import org.thymeleaf.ITemplateEngine;
import org.thymeleaf.context.Context;

/**
 * Shows the dashboard's own page for whatever fails outside {@link PageAdvice}'s reach. It comes
 * before all other filters, and needs no database.
 */
@Component
@Order(Ordered.HIGHEST_PRECEDENCE + 5)
class FailurePageFilter extends OncePerRequestFilter {
  private final ITemplateEngine templates;

  FailurePageFilter(ITemplateEngine templates) {
    this.templates = templates;
  }

  @Override
  protected boolean shouldNotFilter(HttpServletRequest request) {
    return !request.getRequestURI().matches("/|/ui(/.*)?");
  }

  @Override
  protected void doFilterInternal(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws ServletException, IOException {
    var answer = new Answer(response, request.getMethod().equals("GET"));
    try {
      chain.doFilter(request, answer);
    } catch (ServletException | RuntimeException failure) {
      if (response.isCommitted()) {
        throw failure;
      }
      // A template may have written half a page.
      response.reset();
      if (DatabaseOutage.caused(failure)) {
        PlainErrors.send(answer, HttpStatus.SERVICE_UNAVAILABLE, DatabaseOutage.describe(failure));
      } else {
        logger.error(request.getMethod() + " " + request.getRequestURI() + " failed", failure);
        PlainErrors.send(
            answer, HttpStatus.INTERNAL_SERVER_ERROR, "The server's log has the details.");
      }
    }
  }

  private final class Answer extends HttpServletResponseWrapper implements PlainErrors.AsPages {
    private final boolean repeatable;

    Answer(HttpServletResponse response, boolean repeatable) {
      super(response);
      this.repeatable = repeatable;
    }

    @Override
    public void sendError(int status) throws IOException {
      sendError(status, null);
    }

    @Override
    public void sendError(int status, @Nullable String message) throws IOException {
      HttpStatusCode code = HttpStatusCode.valueOf(status);
      PlainErrors.send(this, code, "The answer is %s.".formatted(code));
    }

    @Override
    public String page(HttpStatusCode status, String message) {
      setHeader("Content-Security-Policy", Pages.CONTENT_POLICY);
      boolean passing =
          status.is5xxServerError() || status.isSameCodeAs(HttpStatus.TOO_MANY_REQUESTS);
      var problem = new PageAdvice.Problem(passing ? "Not available now" : "Refused", message);
      var model = new Context(Locale.ROOT, Map.of("page", problem, "viewer", Viewer.UNKNOWN));
      if (repeatable) {
        // No page has this one, so the first refresh that succeeds brings the page that was wanted.
        model.setVariable("fingerprint", "failed");
      }
      return templates.process("ui/problem", model);
    }
  }
}
