package dev.steppe.jobspec.hcl.function;

import dev.steppe.jobspec.hcl.value.EvaluationBudget;
import dev.steppe.jobspec.hcl.value.Numbers;
import dev.steppe.jobspec.hcl.value.Strings;
import dev.steppe.jobspec.hcl.value.TextBuilder;
import dev.steppe.jobspec.hcl.value.Value;
import dev.steppe.jobspec.hcl.value.ValueException;
import dev.steppe.jobspec.text.GoStrings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.json.JsonFactory;

/** {@code jsonencode} and {@code jsondecode}. */
final class JsonCodec {
  private static final JsonFactory JSON = new JsonFactory();
  private static final int STEPS_PER_PARSER = 20;

  private JsonCodec() {}

  /**
   * Writes exactly what Nomad writes, down to its escapes for HTML, since the text is the value.
   */
  static String encode(Value value) {
    return write(value, new TextBuilder()).toValue().value();
  }

  private static TextBuilder write(Value value, TextBuilder out) {
    return switch (value) {
      case Value.Null _ -> out.add("null");
      case Value.Bool(boolean truth) -> out.add(Boolean.toString(truth));
      case Value.Num number -> out.add(number.text());
      case Value.Str(String text) -> quote(text, out);
      case Value.Seq seq -> {
        out.add("[");
        for (int i = 0; i < seq.items().size(); i++) {
          write(seq.items().get(i), out.add(i == 0 ? "" : ","));
        }
        yield out.add("]");
      }
      case Value.Obj obj -> {
        int empty = out.add("{").length();
        obj.fields()
            .forEach((key, field) ->
                write(field, quote(key, out.add(out.length() == empty ? "" : ",")).add(":")));
        yield out.add("}");
      }
    };
  }

  private static TextBuilder quote(String text, TextBuilder out) {
    out.add("\"");
    text.codePoints().forEach(c -> out.add(GoStrings.inJson(c, true)));
    return out.add("\"");
  }

  static Value decode(String text, EvaluationBudget budget) {
    budget.spend(STEPS_PER_PARSER);
    try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), text)) {
      if (parser.nextToken() == null) {
        throw new ValueException("the text is empty");
      }
      Value value = read(parser, budget, 0);
      if (parser.nextToken() != null) {
        throw invalid(parser.currentTokenLocation());
      }
      return value;
    } catch (JacksonException e) {
      budget.spend(10 * STEPS_PER_PARSER);
      throw e.getLocation() == null
          ? new ValueException("a name or a number in the JSON is too long")
          : invalid(e.getLocation());
    }
  }

  // The parser's own message quotes the text, which may be a secret.
  private static ValueException invalid(TokenStreamLocation place) {
    return new ValueException(
        "the JSON is invalid at line " + place.getLineNr() + ", column " + place.getColumnNr());
  }

  private static Value read(JsonParser parser, EvaluationBudget budget, int depth) {
    EvaluationBudget.checkDepth(depth);
    budget.spend(3);
    return switch (parser.currentToken()) {
      case START_ARRAY -> {
        List<Value> items = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          items.add(read(parser, budget, depth + 1));
        }
        yield Value.tuple(items);
      }
      case START_OBJECT -> {
        Map<String, Value> fields = new TreeMap<>();
        while (parser.nextToken() != JsonToken.END_OBJECT) {
          String name = Strings.normalize(parser.currentName());
          parser.nextToken();
          fields.put(name, read(parser, budget, depth + 1));
        }
        yield Value.object(fields);
      }
      case VALUE_STRING -> Value.of(Strings.normalize(parser.getString()));
      case VALUE_TRUE, VALUE_FALSE -> Value.of(parser.getBooleanValue());
      case VALUE_NULL -> Value.nothing();
      default -> new Numbers(budget).parse(parser.getString());
    };
  }
}
