package dev.steppe.agent.listener;

/** A request that gets an error status, and a message for the operator. */
final class Rejection extends RuntimeException {
  private final int status;

  private Rejection(int status, String message) {
    super(message);
    this.status = status;
  }

  static Rejection invalid(String message) {
    return new Rejection(400, message);
  }

  static Rejection forbidden(String message) {
    return new Rejection(403, message);
  }

  static Rejection notFound(String message) {
    return new Rejection(404, message);
  }

  int status() {
    return status;
  }
}
