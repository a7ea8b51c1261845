package dev.steppe.core.filter;

/**
 * An expression that cannot be read, or that does not fit the data. Its message is for the user.
 */
public final class FilterException extends RuntimeException {
  FilterException(String message) {
    super(message);
  }
}
