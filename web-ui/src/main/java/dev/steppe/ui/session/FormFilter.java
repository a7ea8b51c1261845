package dev.steppe.ui.session;

import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.error.PlainErrors;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.web.RequestBodies;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.web.filter.OncePerRequestFilter;

/**
 * Receives a form before anything looks into it, and a large one only from someone who may use it.
 */
final class FormFilter extends OncePerRequestFilter {
  @Override
  protected void doFilterInternal(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws ServletException, IOException {
    if (request.getContentLengthLong() > 0) {
      if (Caller.current().isKnown()) {
        RequestBodies.allowFullSize(request);
      }
      try {
        RequestBodies.receiveForm(request);
      } catch (Refusal refusal) {
        PlainErrors.send(response, refusal);
        return;
      }
    }
    chain.doFilter(request, response);
  }
}
