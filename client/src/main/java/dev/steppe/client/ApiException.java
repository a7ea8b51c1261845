package dev.steppe.client;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The server refused a request, or could not be reached. */
public final class ApiException extends ClientException {
  private static final int NO_ANSWER = 0;

  private final int status;
  private final @Nullable Duration retryAfter;

  private ApiException(int status, String message, @Nullable Duration retryAfter) {
    super(message);
    this.status = status;
    this.retryAfter = retryAfter;
  }

  /** No server could be asked. */
  public ApiException(String message, @Nullable Exception cause) {
    super(message, cause);
    this.status = NO_ANSWER;
    this.retryAfter = null;
  }

  static ApiException refused(int status, String body, @Nullable Duration retryAfter) {
    return new ApiException(
        status,
        body.isBlank() ? "The server answered with status %d.".formatted(status) : body.strip(),
        retryAfter);
  }

  /** What each server that was tried had to say. */
  static ApiException ofAll(List<ApiException> failures) {
    if (failures.size() == 1) {
      return failures.getFirst();
    }
    String all = failures.stream().map(Throwable::getMessage).collect(Collectors.joining("\n"));
    var pause = failures.stream().flatMap(failure -> failure.retryAfter().stream()).findFirst();
    return new ApiException(NO_ANSWER, all, pause.orElse(null));
  }

  /** When to ask again, if an overloaded server said so. */
  Optional<Duration> retryAfter() {
    return Optional.ofNullable(retryAfter);
  }

  public boolean isUnanswered() {
    return status == NO_ANSWER;
  }

  public boolean isForbidden() {
    return status == 403;
  }

  public boolean isNotFound() {
    return status == 404;
  }

  public boolean isConflict() {
    return status == 409;
  }

  /** Whether asking again later may well work. */
  public boolean isTransient() {
    return status == NO_ANSWER || status == 429 || (status >= 502 && status <= 504);
  }
}
