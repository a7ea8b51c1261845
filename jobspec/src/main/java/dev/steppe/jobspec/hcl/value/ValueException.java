package dev.steppe.jobspec.hcl.value;

/**
 * A value does not suit its use. The message is a clause, such as "a number is required", and never
 * holds the value, which may be a secret.
 */
public class ValueException extends RuntimeException {
  public ValueException(String message) {
    super(message, null, false, false);
  }
}
