package dev.steppe.core.periodic;

/** A dispatch that its job does not allow. The message lists every problem. */
public final class DispatchRefusedException extends RuntimeException {
  DispatchRefusedException(String message) {
    super(message);
  }
}
