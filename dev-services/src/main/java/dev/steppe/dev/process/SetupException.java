package dev.steppe.dev.process;

/** Something a local cluster needs could not be set up. The message is one line, for the user. */
public final class SetupException extends RuntimeException {
  public SetupException(String message) {
    super(message);
  }

  public SetupException(String message, Throwable cause) {
    super(message, cause);
  }
}
