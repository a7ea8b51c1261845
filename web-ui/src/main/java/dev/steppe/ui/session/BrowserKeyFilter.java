package dev.steppe.ui.session;

import dev.steppe.api.platform.auth.Callers;
import dev.steppe.api.platform.auth.TokenSecrets;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpSession;
import java.io.IOException;
import java.security.MessageDigest;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.web.filter.OncePerRequestFilter;

/**
 * Makes a session's cookie worthless by itself, since a task on any port of the host receives it
 * too. The browser must also present the key with which it signed in, which only the dashboard's
 * own pages can read.
 */
final class BrowserKeyFilter extends OncePerRequestFilter {
  static final String FIELD = "_key";

  private static final String HEADER = "Steppe-Key";
  private static final String HASH = BrowserKeyFilter.class.getName() + ".hash";
  private static final int SHORTEST = 32;

  /** It never ends, so it cannot be asked for as a page is. */
  private static final Pattern LOG = Pattern.compile("/ui/allocations/[^/]+/logs");

  private static final String ASK_AGAIN =
      """
      <!DOCTYPE html>
      <script src="/ui/assets/key.js"></script>
      <script src="/ui/assets/open.js"></script>
      """;

  private final Callers callers;

  BrowserKeyFilter(Callers callers) {
    this.callers = callers;
  }

  static boolean isKey(String key) {
    return key.length() >= SHORTEST;
  }

  static void bind(HttpSession session, String key) {
    session.setAttribute(HASH, TokenSecrets.hash(key));
  }

  @Override
  protected boolean shouldNotFilter(HttpServletRequest request) {
    return SessionFilter.isAsset(request);
  }

  @Override
  protected void doFilterInternal(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws ServletException, IOException {
    HttpSession session = request.getSession(false);
    if (session != null) {
      boolean get = request.getMethod().equals("GET");
      String key = inHeader(request);
      if (key == null && get && !LOG.matcher(request.getRequestURI()).matches()) {
        response.setContentType("text/html;charset=UTF-8");
        response.getWriter().print(ASK_AGAIN);
        return;
      }
      if (!opens(session, key == null && !get ? request.getParameter(FIELD) : key)) {
        SecurityContextHolder.getContext().setAuthentication(callers.of("").authentication());
      }
    }
    chain.doFilter(request, response);
  }

  /** A page can set one header of a WebSocket, its protocols, and gives the key as the last. */
  private static @Nullable String inHeader(HttpServletRequest request) {
    String protocols = request.getHeader("Sec-WebSocket-Protocol");
    return protocols == null
        ? request.getHeader(HEADER)
        : protocols.substring(protocols.lastIndexOf(',') + 1).strip();
  }

  private static boolean opens(HttpSession session, @Nullable String key) {
    return key != null
        && session.getAttribute(HASH) instanceof byte[] hash
        && MessageDigest.isEqual(hash, TokenSecrets.hash(key));
  }
}
