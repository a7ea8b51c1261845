package dev.steppe.cli.client.api;

import dev.steppe.cli.client.ClientException;
import java.io.IOException;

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
