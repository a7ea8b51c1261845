package dev.steppe.agent.listener;

/** A request that gets an error status, and a message for the operator. */
final class HttpStatusException extends RuntimeException {
  private final int status;

  private HttpStatusException(int status, String message) {
    super(message);
    this.status = status;
  }

  static HttpStatusException invalid(String message) {
    return new HttpStatusException(400, message);
  }

  static HttpStatusException forbidden(String message) {
    return new HttpStatusException(403, message);
  }

  static HttpStatusException notFound(String message) {
    return new HttpStatusException(404, message);
  }

  int status() {
    return status;
  }
}
