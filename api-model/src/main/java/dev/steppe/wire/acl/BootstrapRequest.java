package dev.steppe.wire.acl;

import dev.steppe.wire.json.Wire;
import org.jspecify.annotations.Nullable;

/** Asks for the first token; {@code BootstrapSecret} may give the UUID that is to be its secret. */
@Wire
public record BootstrapRequest(@Nullable String bootstrapSecret) {
  @Override
  public String toString() {
    return "BootstrapRequest";
  }
}
