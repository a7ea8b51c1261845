package dev.steppe.agent.driver.docker;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A JSON object for the engine. What is empty, zero or false is left to the image or the engine.
 */
final class EngineJson {
  private final Map<String, Object> fields = new LinkedHashMap<>();

  EngineJson set(String name, Object given) {
    Object value = given instanceof EngineJson nested ? nested.fields : given;
    boolean unset =
        switch (value) {
          case String text -> text.isEmpty();
          case Collection<?> items -> items.isEmpty();
          case Map<?, ?> entries -> entries.isEmpty();
          case Number number -> number.longValue() == 0;
          case Boolean flag -> !flag;
          default -> false;
        };
    if (!unset) {
      fields.put(name, value);
    }
    return this;
  }

  Map<String, Object> fields() {
    return fields;
  }
}
