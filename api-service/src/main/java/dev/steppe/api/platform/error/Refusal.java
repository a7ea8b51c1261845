package dev.steppe.api.platform.error;

import java.util.Objects;

/** A request that the server will not carry out. Its message is for the user. */
public final class Refusal extends RuntimeException {

  public enum Kind {
    NOT_FOUND,
    INVALID,
    CONFLICT,
    FORBIDDEN,
    UNAVAILABLE,
    TOO_LARGE,
    /** The server has no room for it now. Nothing was changed, so it may be sent again. */
    BUSY,
    /** Its client has gone. */
    ABANDONED,
    /** A check-index did not hold. Nomad's clients know this by its text. */
    STALE_INDEX
  }

  private final Kind kind;

  public Refusal(Kind kind, String message) {
    super(message);
    this.kind = kind;
  }

  /** Nomad's wording for a missing object, such as "job not found". */
  public static Refusal notFound(String what) {
    return new Refusal(Kind.NOT_FOUND, what + " not found");
  }

  public static Refusal invalid(String message) {
    return new Refusal(Kind.INVALID, message);
  }

  public Kind kind() {
    return kind;
  }

  @Override
  public String getMessage() {
    return Objects.requireNonNull(super.getMessage());
  }
}
