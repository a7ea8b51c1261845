package dev.steppe.cli.role;

import dev.steppe.api.platform.error.PlainErrors;
import dev.steppe.dev.process.LocalUsers;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpStatus;
import org.springframework.util.ConcurrentLruCache;
import org.springframework.web.filter.OncePerRequestFilter;

/** Keeps the machine's other users away from dev mode's server. */
@Order(Ordered.HIGHEST_PRECEDENCE)
final class OwnerOnly extends OncePerRequestFilter {
  private static final int CONNECTIONS = 1024;

  /** The ID is never used again, as a port is. */
  private record Connection(String id, InetSocketAddress peer, InetSocketAddress local) {}

  /** Reading the kernel's table takes milliseconds. */
  private final ConcurrentLruCache<Connection, Boolean> own =
      new ConcurrentLruCache<>(
          CONNECTIONS, connection -> LocalUsers.isOwn(connection.peer(), connection.local()));

  @Override
  protected void doFilterInternal(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws ServletException, IOException {
    var connection =
        new Connection(
            request.getServletConnection().getConnectionId(),
            new InetSocketAddress(
                InetAddress.ofLiteral(request.getRemoteAddr()), request.getRemotePort()),
            new InetSocketAddress(
                InetAddress.ofLiteral(request.getLocalAddr()), request.getLocalPort()));
    if (own.get(connection)) {
      chain.doFilter(request, response);
    } else {
      PlainErrors.send(response, HttpStatus.FORBIDDEN, LocalUsers.REFUSAL);
    }
  }
}
