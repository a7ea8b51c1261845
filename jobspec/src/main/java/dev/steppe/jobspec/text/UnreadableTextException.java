package dev.steppe.jobspec.text;

/** A file's bytes are not text in an encoding that Steppe reads. */
public final class UnreadableTextException extends IllegalArgumentException {
  UnreadableTextException(String message) {
    super(message);
  }
}
