package dev.steppe.api.platform.overload;

import dev.steppe.wire.protocol.Protocol;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.filter.OncePerRequestFilter;

/** Says when to come back in every 429 and 503, whichever route, page or guard sends it. */
@Component
@Order(Ordered.HIGHEST_PRECEDENCE + 5)
class RetryAfterFilter extends OncePerRequestFilter {
  private static final String SECONDS = "1";

  /** Thousands of nodes that came back each second would themselves keep a server busy. */
  private static final String SECONDS_FOR_A_CROWD = "5";

  @Override
  protected void doFilterInternal(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws ServletException, IOException {
    chain.doFilter(
        request, new Advising(response, request.getRequestURI().startsWith(Protocol.PREFIX)));
  }

  private static final class Advising extends HttpServletResponseWrapper {
    private final boolean toNode;

    Advising(HttpServletResponse response, boolean toNode) {
      super(response);
      this.toNode = toNode;
    }

    @Override
    public void setStatus(int status) {
      advise(status);
      super.setStatus(status);
    }

    @Override
    public void sendError(int status) throws IOException {
      advise(status);
      super.sendError(status);
    }

    @Override
    public void sendError(int status, String message) throws IOException {
      advise(status);
      super.sendError(status, message);
    }

    private void advise(int status) {
      if (status == HttpStatus.TOO_MANY_REQUESTS.value() || status == SC_SERVICE_UNAVAILABLE) {
        setHeader(
            HttpHeaders.RETRY_AFTER,
            toNode && status != SC_SERVICE_UNAVAILABLE ? SECONDS_FOR_A_CROWD : SECONDS);
      }
    }
  }
}
