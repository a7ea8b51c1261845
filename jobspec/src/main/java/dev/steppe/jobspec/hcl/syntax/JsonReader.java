package dev.steppe.jobspec.hcl.syntax;

import dev.steppe.jobspec.hcl.source.DiagnosticsException;
import dev.steppe.jobspec.hcl.source.Range;
import dev.steppe.jobspec.hcl.value.Value;
import dev.steppe.jobspec.text.JsonErrors;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

/** Reads JSON text into nodes, keeping the cursor at the place it has reached. */
final class JsonReader {
  private static final JsonFactory JSON = new JsonFactory();

  private final Cursor in;
  private final JsonParser parser;

  private JsonReader(Cursor in, JsonParser parser) {
    this.in = in;
    this.parser = parser;
  }

  static JsonNode read(Cursor in) {
    try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), in.text.toCharArray())) {
      var reader = new JsonReader(in, parser);
      parser.nextToken();
      JsonNode root = reader.node();
      if (parser.nextToken() != null) {
        in.moveTo(reader.tokenStart());
        throw new DiagnosticsException(
            "Invalid JSON", "There is more text after the closing brace.", in.here());
      }
      return root;
    } catch (JacksonException e) {
      if (e.getLocation() != null && e.getLocation().getCharOffset() >= 0) {
        in.moveTo((int) e.getLocation().getCharOffset());
      }
      throw new DiagnosticsException("Invalid JSON", JsonErrors.describe(e) + ".", in.here());
    }
  }

  private JsonNode node() {
    int start = tokenStart();
    in.moveTo(start);
    return switch (parser.currentToken()) {
      case START_OBJECT -> new JsonNode.Members(in.limits.nested(this::members), since(start));
      case START_ARRAY -> new JsonNode.Items(in.limits.nested(this::items), since(start));
      case VALUE_STRING -> new JsonNode.Text(parser.getString(), since(start));
      case VALUE_TRUE, VALUE_FALSE ->
          constant(new Expr.Literal(Value.of(parser.getBooleanValue()), since(start)));
      case VALUE_NULL -> constant(new Expr.Literal(Value.nothing(), since(start)));
      default -> constant(new Expr.Numeral(parser.getString(), since(start)));
    };
  }

  private static JsonNode constant(Expr expression) {
    return new JsonNode.Constant(expression, expression.range());
  }

  private List<JsonNode.Member> members() {
    List<JsonNode.Member> members = new ArrayList<>();
    while (parser.nextToken() != JsonToken.END_OBJECT) {
      String name = parser.currentName();
      int start = tokenStart();
      var key = new JsonNode.Text(name, in.range(start, start + name.length() + 2));
      parser.nextToken();
      members.add(new JsonNode.Member(key, node()));
    }
    return members;
  }

  private List<JsonNode> items() {
    List<JsonNode> items = new ArrayList<>();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      items.add(node());
    }
    return items;
  }

  private int tokenStart() {
    return Math.clamp(parser.currentTokenLocation().getCharOffset(), 0, in.text.length());
  }

  private Range since(int start) {
    in.moveTo(Math.max(start, (int) parser.currentLocation().getCharOffset()));
    return in.since(start);
  }
}
