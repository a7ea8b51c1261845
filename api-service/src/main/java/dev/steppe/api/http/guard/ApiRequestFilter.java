package dev.steppe.api.http.guard;

import dev.steppe.api.http.error.PlainErrors;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.filter.OncePerRequestFilter;

/** Limits the size of every request's body, and hands the API its requests in one regular form. */
@Component
@Order(Ordered.HIGHEST_PRECEDENCE + 20)
class ApiRequestFilter extends OncePerRequestFilter {
  static final int MAX_BODY_BYTES = 8 << 20;

  @Override
  protected void doFilterInternal(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws ServletException, IOException {
    if (request.getContentLengthLong() > MAX_BODY_BYTES) {
      refuse(response);
    } else if (!request.getRequestURI().startsWith("/v1/")) {
      chain.doFilter(request, response);
    } else if (String.valueOf(request.getQueryString()).contains("%00")) {
      // No ID has one, and PostgreSQL fails on it.
      PlainErrors.send(
          response, HttpStatus.BAD_REQUEST, "A query parameter cannot hold a NUL character.");
    } else {
      // Reading first also stops the container from consuming what `curl -d` labels as a form.
      byte[] body = request.getInputStream().readNBytes(MAX_BODY_BYTES + 1);
      if (body.length > MAX_BODY_BYTES) {
        refuse(response);
      } else {
        chain.doFilter(new ApiRequest(request, body), response);
      }
    }
  }

  private static void refuse(HttpServletResponse response) throws IOException {
    PlainErrors.send(
        response,
        HttpStatus.CONTENT_TOO_LARGE,
        "The request's body is larger than the limit of %d MiB.".formatted(MAX_BODY_BYTES >> 20));
  }
}
