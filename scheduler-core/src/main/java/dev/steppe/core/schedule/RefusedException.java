package dev.steppe.core.schedule;

/** A command that the job's state does not allow. Nothing was changed. */
public final class RefusedException extends RuntimeException {

  public enum Kind {
    /** The job or allocation does not exist. */
    NOT_FOUND,
    /** The command is wrong in itself, or is a scale during a deployment. */
    INVALID,
    /** The command does not suit the present state of the job or its deployment. */
    WRONG_STATE
  }

  private final Kind kind;

  RefusedException(Kind kind, String message) {
    super(message);
    this.kind = kind;
  }

  public Kind kind() {
    return kind;
  }
}
