package dev.steppe.api.platform.auth;

import dev.steppe.api.platform.error.PlainErrors;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.filter.OncePerRequestFilter;

/**
 * Keeps web pages away from a server that asks for no token. A page can reach a loopback port by
 * sending a request across sites, which {@code Origin} and {@code Sec-Fetch-Site} give away, or by
 * pointing its own name at that port, which {@code Host} gives away.
 */
@Component
@Order(Ordered.HIGHEST_PRECEDENCE + 10)
class OriginGuard extends OncePerRequestFilter {
  private static final Set<String> LOOPBACK = Set.of("localhost", "127.0.0.1", "[::1]");
  private static final Set<String> SAFE_METHODS = Set.of("GET", "HEAD", "OPTIONS");
  private static final Set<String> OWN_SITE = Set.of("same-origin", "none");

  private final Set<String> hosts;

  /** A page that borrows a name gains nothing from a server that asks for a token. */
  private final boolean anyHost;

  OriginGuard(
      @Value("${steppe.http.allowed-hosts:}") List<String> allowedHosts, AccessSettings access) {
    anyHost = access.enabled();
    hosts =
        Stream.concat(LOOPBACK.stream(), allowedHosts.stream())
            .map(host -> host.toLowerCase(Locale.ROOT))
            .collect(Collectors.toUnmodifiableSet());
  }

  @Override
  protected void doFilterInternal(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws ServletException, IOException {
    Optional<String> objection = objectionTo(request);
    if (objection.isPresent()) {
      PlainErrors.send(response, HttpStatus.FORBIDDEN, objection.get());
    } else {
      chain.doFilter(request, response);
    }
  }

  private Optional<String> objectionTo(HttpServletRequest request) {
    String host = request.getServerName().toLowerCase(Locale.ROOT);
    if (!anyHost && !hosts.contains(host) && !host.equals(request.getLocalAddr())) {
      return Optional.of(
          "Refused: the Host header does not name this server. Use 127.0.0.1 or localhost, or add the name to steppe.http.allowed-hosts.");
    }
    String origin = request.getHeader(HttpHeaders.ORIGIN);
    if (origin != null && !isOwn(origin, request)) {
      return Optional.of(
          "Refused: the Origin header names another site, whose pages may not use this server.");
    }
    String site = request.getHeader("Sec-Fetch-Site");
    if (site != null && !OWN_SITE.contains(site) && !SAFE_METHODS.contains(request.getMethod())) {
      return Optional.of(
          "Refused: Sec-Fetch-Site says that another site's page sent this request.");
    }
    return Optional.empty();
  }

  // Another port on the same host is another program, so the whole authority must match.
  private static boolean isOwn(String origin, HttpServletRequest request) {
    String authority = request.getHeader(HttpHeaders.HOST);
    return origin.equalsIgnoreCase("http://" + authority)
        || origin.equalsIgnoreCase("https://" + authority);
  }
}
