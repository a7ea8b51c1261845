package dev.steppe.agent.driver.docker;

import java.io.IOException;

/** The engine answered, and refused. */
final class EngineException extends IOException {
  static final int NOT_MODIFIED = 304;
  static final int BAD_REQUEST = 400;
  static final int NOT_FOUND = 404;
  static final int CONFLICT = 409;

  private final int status;

  EngineException(int status, String message) {
    super(message);
    this.status = status;
  }

  boolean is(int wanted) {
    return status == wanted;
  }
}
