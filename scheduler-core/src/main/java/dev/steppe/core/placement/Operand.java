package dev.steppe.core.placement;

import dev.steppe.core.cluster.Node;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One side of a constraint: a literal, or a node's property such as {@code ${meta.rack}}. */
final class Operand {

  private final String text;
  private final Function<Node, @Nullable String> reader;

  Operand(String text) {
    this.text = text;
    this.reader = isLiteral() ? _ -> text : reader(text.substring(2, text.length() - 1).strip());
  }

  String text() {
    return text;
  }

  boolean isLiteral() {
    return !(text.startsWith("${") && text.endsWith("}"));
  }

  /** Null if the node does not have the property. */
  @Nullable String on(Node node) {
    return reader.apply(node);
  }

  String describeOn(Node node) {
    String value = on(node);
    return value == null ? text + " is not set" : text + " is \"" + value + "\"";
  }

  private static Function<Node, @Nullable String> reader(String name) {
    String key = name.substring(name.indexOf('.') + 1);
    if (name.startsWith("attr.")) {
      return node -> node.profile().attributes().get(key);
    }
    if (name.startsWith("meta.")) {
      return node -> node.profile().meta().get(key);
    }
    return switch (name) {
      case "node.unique.id" -> node -> node.id().toString();
      case "node.unique.name" -> node -> node.profile().name();
      case "node.datacenter" -> node -> node.profile().datacenter();
      case "node.class" -> node -> node.profile().nodeClass();
      case "node.pool" -> node -> node.profile().pool();
      default -> _ -> null;
    };
  }
}
