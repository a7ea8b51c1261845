package dev.steppe.api.platform.web;

import dev.steppe.api.platform.error.PlainErrors;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.filter.OncePerRequestFilter;

/** Refuses what no route could take, and hands the API its requests in one regular form. */
@Component
@Order(Ordered.HIGHEST_PRECEDENCE + 20)
class ApiRequestFilter extends OncePerRequestFilter {
  @Override
  protected void doFilterInternal(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws ServletException, IOException {
    String path = request.getRequestURI();
    if (!path.startsWith("/ui/")) {
      // From now on the container leaves the body alone, though `curl -d` labels it as a form.
      var _ = request.getInputStream();
    }
    if (request.getContentLengthLong() > RequestBodies.MAX_BYTES) {
      PlainErrors.send(response, RequestBodies.tooLarge());
    } else if (String.valueOf(request.getQueryString()).contains("%00")) {
      // No ID has one, and PostgreSQL fails on it.
      PlainErrors.send(
          response, HttpStatus.BAD_REQUEST, "A query parameter cannot hold a NUL character.");
    } else if (path.startsWith("/v1/")) {
      chain.doFilter(new ApiRequest(request), response);
    } else if (request.getHeader(HttpHeaders.TRANSFER_ENCODING) != null) {
      PlainErrors.send(
          response, HttpStatus.LENGTH_REQUIRED, "Outside /v1/, a body needs a Content-Length.");
    } else {
      chain.doFilter(request, response);
    }
  }
}
