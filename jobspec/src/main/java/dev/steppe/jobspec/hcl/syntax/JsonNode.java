package dev.steppe.jobspec.hcl.syntax;

import dev.steppe.jobspec.hcl.source.DiagnosticsException;
import dev.steppe.jobspec.hcl.source.Range;
import dev.steppe.jobspec.hcl.value.Value;
import java.util.List;

/** JSON that keeps what HCL needs and a map would lose: places, order and repeated names. */
sealed interface JsonNode {
  Range range();

  /** A number, a bool or null. */
  record Constant(Expr expression, Range range) implements JsonNode {}

  /** A string. */
  record Text(String text, Range range) implements JsonNode {}

  /** An array. */
  record Items(List<JsonNode> items, Range range) implements JsonNode {}

  /** An object. */
  record Members(List<Member> members, Range range) implements JsonNode {}

  /** One property of an object. */
  record Member(Text name, JsonNode value) {}

  /** This object, or the objects of this array: HCL takes either wherever blocks are expected. */
  default List<Members> objects() {
    return switch (this) {
      case Constant(Expr.Literal literal, _) when literal.value() instanceof Value.Null ->
          List.of();
      case Items array -> array.items().stream().map(JsonNode::object).toList();
      default -> List.of(object());
    };
  }

  private Members object() {
    if (this instanceof Members object) {
      return object;
    }
    throw new DiagnosticsException(
        "Incorrect JSON value type",
        "A block is written as a JSON object, with one more object around it for each label.",
        range());
  }
}
