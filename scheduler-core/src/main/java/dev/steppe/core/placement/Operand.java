package dev.steppe.core.placement;

import dev.steppe.core.cluster.Node;
import dev.steppe.core.environment.NodeVariables;
import org.jspecify.annotations.Nullable;

/** One side of a constraint: a literal, or a node's property such as {@code ${meta.rack}}. */
final class Operand {

  private final String text;
  private final @Nullable String property;

  Operand(String text) {
    this.text = text;
    boolean isReference = text.startsWith("${") && text.endsWith("}");
    this.property = isReference ? text.substring(2, text.length() - 1).strip() : null;
  }

  String text() {
    return text;
  }

  boolean isLiteral() {
    return property == null;
  }

  /** Null if the node does not have the property. */
  @Nullable String on(Node node) {
    return property == null ? text : NodeVariables.lookup(node, property).orElse(null);
  }

  String describeOn(Node node) {
    String value = on(node);
    return value == null ? text + " is not set" : text + " is \"" + value + "\"";
  }
}
