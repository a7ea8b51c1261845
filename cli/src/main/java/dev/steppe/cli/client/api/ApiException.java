package dev.steppe.cli.client.api;

import dev.steppe.cli.client.ClientException;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;

/** The server refused a request, or could not be reached. */
public final class ApiException extends ClientException {
  private static final int NO_ANSWER = 0;

  private final int status;

  ApiException(int status, String message) {
    super(message);
    this.status = status;
  }

  ApiException(String message, IOException cause) {
    super(message, cause);
    this.status = NO_ANSWER;
  }

  /** What each server that was tried had to say. */
  static ApiException ofAll(List<ApiException> failures) {
    return failures.size() == 1
        ? failures.getFirst()
        : new ApiException(
            NO_ANSWER,
            failures.stream().map(Throwable::getMessage).collect(Collectors.joining("\n")));
  }

  public boolean isNotFound() {
    return status == 404;
  }

  public boolean isConflict() {
    return status == 409;
  }

  /** Whether asking again later may well work. */
  public boolean isPassing() {
    return status == NO_ANSWER || status == 429 || (status >= 502 && status <= 504);
  }
}
