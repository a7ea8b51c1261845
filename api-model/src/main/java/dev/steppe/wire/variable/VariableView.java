package dev.steppe.wire.variable;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.steppe.wire.json.Wire;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A variable. Lists leave out its {@code items}. */
@Wire
public record VariableView(
    String namespace,
    String path,
    long createIndex,
    long modifyIndex,
    long createTime,
    long modifyTime,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Map<String, String> items,
    @Nullable LockView lock) {

  /** What a conflict shows of a variable that does not exist. */
  public static VariableView absent(String namespace, String path) {
    return new VariableView(namespace, path, 0, 0, 0, 0, null, null);
  }

  public VariableView withItems(@Nullable Map<String, String> other) {
    return new VariableView(
        namespace, path, createIndex, modifyIndex, createTime, modifyTime, other, lock);
  }

  public VariableView withLock(@Nullable LockView other) {
    return new VariableView(
        namespace, path, createIndex, modifyIndex, createTime, modifyTime, items, other);
  }

  @Override
  public String toString() {
    return "Variable[%s, index %d]".formatted(path, modifyIndex);
  }
}
