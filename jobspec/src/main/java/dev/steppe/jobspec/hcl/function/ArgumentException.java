package dev.steppe.jobspec.hcl.function;

import dev.steppe.jobspec.hcl.value.ValueException;

/** One argument of a call is at fault. */
public final class ArgumentException extends ValueException {
  private final int index;

  ArgumentException(int index, String message) {
    super(message);
    this.index = index;
  }

  /** Its position, counted from 0. */
  public int index() {
    return index;
  }
}
