package dev.steppe.jobspec.template;

import dev.steppe.jobspec.text.GoStrings;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** JSON, written byte for byte as Go writes it. */
final class GoJson {
  private static final int PLAIN_BELOW = 21;

  private final boolean pretty;
  private final boolean escapesHtml;
  private final RenderBudget budget;
  private final Output out;

  private GoJson(boolean pretty, boolean escapesHtml, RenderBudget budget) {
    this.pretty = pretty;
    this.escapesHtml = escapesHtml;
    this.budget = budget;
    this.out = new Output(budget);
  }

  static String write(Object value, boolean pretty, boolean escapesHtml, RenderBudget budget) {
    return new GoJson(pretty, escapesHtml, budget).add(value, 0).toString();
  }

  static Object read(String text, RenderBudget budget) {
    try {
      // As in Go, every number becomes a fraction.
      return value(
          JsonMapper.shared().readTree(text), number -> number.numberValue().doubleValue(), budget);
    } catch (JacksonException _) {
      throw new RenderException("the text is not JSON");
    }
  }

  /** Keeps every digit of a number, as Vault's client does. */
  static Object exactValue(JsonNode json, RenderBudget budget) {
    return value(
        json,
        number ->
            number.isIntegralNumber() && number.canConvertToLong()
                ? (Object) number.longValue()
                : (Object) number.decimalValue().stripTrailingZeros(),
        budget);
  }

  private static Object value(
      JsonNode json, Function<JsonNode, Object> number, RenderBudget budget) {
    return budget.deeper(() ->
        switch (json.getNodeType()) {
          case STRING -> json.asString();
          case NUMBER -> number.apply(json);
          case BOOLEAN -> json.asBoolean();
          case ARRAY -> json.valueStream().map(item -> value(item, number, budget)).toList();
          case OBJECT -> {
            Dict dict = Dict.empty();
            json.forEachEntry((key, item) -> dict.entries().put(key, value(item, number, budget)));
            yield dict;
          }
          default -> GoValues.NIL;
        });
  }

  private Output add(Object value, int level) {
    return budget.deeper(() ->
        switch (GoValues.plain(value)) {
          case String text -> out.add(quote(text));
          case Double number when !Double.isFinite(number) ->
              throw new RenderException("JSON has no infinite numbers");
          case Double number -> out.add(GoValues.shortest(number, PLAIN_BELOW));
          case List<?> _ -> members(GoValues.entries(value, budget), "[", "]", level);
          case Dict dict -> members(dict.entries().entrySet(), "{", "}", level);
          case Struct struct -> members(struct.fields().entrySet(), "{", "}", level);
          default -> out.add(value instanceof Nil ? "null" : GoValues.print(value, budget));
        });
  }

  private Output members(
      Collection<? extends Map.Entry<?, Object>> members, String open, String close, int level) {
    String separator = open;
    for (Map.Entry<?, Object> member : members) {
      out.add(separator).add(newLine(level + 1));
      if (member.getKey() instanceof String key) {
        out.add(quote(key)).add(pretty ? ": " : ":");
      }
      add(member.getValue(), level + 1);
      separator = ",";
    }
    return out.add(members.isEmpty() ? open : newLine(level)).add(close);
  }

  private String newLine(int level) {
    return pretty ? "\n" + "  ".repeat(level) : "";
  }

  private String quote(String text) {
    var quoted = new StringBuilder("\"");
    text.codePoints()
        .forEach(
            c -> quoted.append(Bytes.isStray(c) ? "\\ufffd" : GoStrings.inJson(c, escapesHtml)));
    return quoted.append('"').toString();
  }
}
