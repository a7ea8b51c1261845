package dev.steppe.api.platform.web;

import dev.steppe.api.platform.error.PlainErrors;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.SequenceInputStream;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.filter.OncePerRequestFilter;

/** Limits the size of every request's body, and hands the API its requests in one regular form. */
@Component
@Order(Ordered.HIGHEST_PRECEDENCE + 20)
class ApiRequestFilter extends OncePerRequestFilter {
  private static final int MAX_BODY_BYTES = 8 << 20;
  private static final int SMALL_BODY_BYTES = 1 << 20;
  private static final Duration LONGEST_QUEUE = Duration.ofSeconds(5);

  /** A body takes several times its size once parsed, so large ones take turns in a small heap. */
  private final Semaphore largeBodyTurn = new Semaphore(1, true);

  @Override
  protected void doFilterInternal(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws ServletException, IOException {
    if (request.getContentLengthLong() > MAX_BODY_BYTES) {
      refuseAsTooLarge(response);
    } else if (String.valueOf(request.getQueryString()).contains("%00")) {
      // No ID has one, and PostgreSQL fails on it.
      PlainErrors.send(
          response, HttpStatus.BAD_REQUEST, "A query parameter cannot hold a NUL character.");
    } else if (request.getRequestURI().startsWith("/v1/")) {
      // Reading first also stops the container from consuming what `curl -d` labels as a form.
      byte[] start = request.getInputStream().readNBytes(SMALL_BODY_BYTES);
      if (start.length < SMALL_BODY_BYTES) {
        chain.doFilter(new ApiRequest(request, start), response);
      } else {
        filterLarge(start, request, response, chain);
      }
    } else if (request.getHeader(HttpHeaders.TRANSFER_ENCODING) != null) {
      PlainErrors.send(
          response, HttpStatus.LENGTH_REQUIRED, "Outside /v1/, a body needs a Content-Length.");
    } else {
      chain.doFilter(request, response);
    }
  }

  private void filterLarge(
      byte[] start, HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws ServletException, IOException {
    if (!awaitTurn()) {
      PlainErrors.send(
          response,
          HttpStatus.TOO_MANY_REQUESTS,
          "The server is busy with other large requests. Try again shortly.");
      return;
    }
    try {
      byte[] body =
          new SequenceInputStream(new ByteArrayInputStream(start), request.getInputStream())
              .readNBytes(MAX_BODY_BYTES + 1);
      if (body.length > MAX_BODY_BYTES) {
        refuseAsTooLarge(response);
      } else {
        chain.doFilter(new ApiRequest(request, body), response);
      }
    } finally {
      largeBodyTurn.release();
    }
  }

  private boolean awaitTurn() {
    try {
      return largeBodyTurn.tryAcquire(LONGEST_QUEUE.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private static void refuseAsTooLarge(HttpServletResponse response) throws IOException {
    PlainErrors.send(
        response,
        HttpStatus.CONTENT_TOO_LARGE,
        "The request's body is larger than the limit of %d MiB.".formatted(MAX_BODY_BYTES >> 20));
  }
}
