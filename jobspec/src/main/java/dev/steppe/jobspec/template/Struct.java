package dev.steppe.jobspec.template;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An object with fixed fields, such as a service's instance.
 *
 * @param text what it prints as and stands for where text is wanted, if it has such a form
 */
record Struct(Map<String, Object> fields, @Nullable String text) {

  /** From names and values, in turn. */
  static Struct of(Object... namesAndValues) {
    Map<String, Object> fields = new LinkedHashMap<>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      fields.put((String) namesAndValues[i], namesAndValues[i + 1]);
    }
    return new Struct(fields, null);
  }

  Struct printedAs(String other) {
    return new Struct(fields, other);
  }
}
