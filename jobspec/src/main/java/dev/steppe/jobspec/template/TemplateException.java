package dev.steppe.jobspec.template;

import java.util.Objects;

/** A template's text, or its result, cannot be used. The message holds no rendered value. */
public final class TemplateException extends RuntimeException {
  TemplateException(Object place, String problem) {
    super(place + ": " + problem, null, false, false);
  }

  @Override
  public String getMessage() {
    return Objects.requireNonNull(super.getMessage());
  }
}
