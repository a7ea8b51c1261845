package dev.steppe.client;

import org.jspecify.annotations.Nullable;

/** Something that the user can put right. The message says what. */
public class ClientException extends RuntimeException {
  public ClientException(String message) {
    super(message);
  }

  public ClientException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
