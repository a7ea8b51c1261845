package dev.steppe.ui.session;

import dev.steppe.api.platform.auth.Callers;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpSession;
import java.io.IOException;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.web.filter.OncePerRequestFilter;

/** Looks the session's token up for every request, so that a revoked one stops working at once. */
final class SessionFilter extends OncePerRequestFilter {
  static final String SECRET = SessionFilter.class.getName() + ".secret";

  private final Callers callers;

  SessionFilter(Callers callers) {
    this.callers = callers;
  }

  @Override
  protected boolean shouldNotFilter(HttpServletRequest request) {
    return isAsset(request);
  }

  static boolean isAsset(HttpServletRequest request) {
    String path = request.getRequestURI();
    return path.startsWith("/ui/assets/") || path.startsWith("/webjars/");
  }

  @Override
  protected void doFilterInternal(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws ServletException, IOException {
    HttpSession session = request.getSession(false);
    String secret =
        session != null && session.getAttribute(SECRET) instanceof String held ? held : "";
    var context = SecurityContextHolder.createEmptyContext();
    context.setAuthentication(callers.of(secret).authentication());
    SecurityContextHolder.setContext(context);
    chain.doFilter(request, response);
  }
}
