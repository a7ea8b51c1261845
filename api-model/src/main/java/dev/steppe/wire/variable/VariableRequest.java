package dev.steppe.wire.variable;

import dev.steppe.wire.json.Wire;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A variable's new content. Its path and namespace are those of the URL. */
@Wire(skipping = VariableView.class)
public record VariableRequest(
    @Nullable Map<String, String> items, @Nullable Map<String, Object> lock) {

  @Override
  public String toString() {
    return "VariableRequest";
  }
}
