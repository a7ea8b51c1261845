package dev.steppe.api.platform.error;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpStatus;
import org.springframework.web.ErrorResponse;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.util.DisconnectedClientHelper;

/** Answers every failure in plain text, which Nomad's clients print as it is. */
@RestControllerAdvice
class ErrorAdvice {
  private static final Logger log = LoggerFactory.getLogger(ErrorAdvice.class);
  private static final HttpError UNEXPECTED =
      new HttpError(
          HttpStatus.INTERNAL_SERVER_ERROR,
          "Steppe hit an unexpected error. The server's log has the details.");

  @ExceptionHandler
  void answer(Exception exception, HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    Optional<HttpError> known = HttpError.of(exception);
    if (known.isEmpty()) {
      if (DisconnectedClientHelper.isClientDisconnectedException(exception)
          && response.isCommitted()) {
        return;
      }
      log.error("{} {} failed", request.getMethod(), request.getRequestURI(), exception);
    }
    if (exception instanceof ErrorResponse error) {
      error
          .getHeaders()
          .forEach((name, values) -> values.forEach(value -> response.addHeader(name, value)));
    }
    HttpError failure = known.orElse(UNEXPECTED);
    PlainErrors.send(response, failure.status(), safeForTerraform(failure, request));
  }

  /** Terraform forgets a job when the error from reading it has "404" anywhere in its text. */
  private static String safeForTerraform(HttpError failure, HttpServletRequest request) {
    boolean readsJob =
        request.getMethod().equals("GET") && request.getRequestURI().startsWith("/v1/job/");
    return readsJob && failure.status().value() != HttpStatus.NOT_FOUND.value()
        ? failure.message().replace("404", "4-0-4")
        : failure.message();
  }
}
