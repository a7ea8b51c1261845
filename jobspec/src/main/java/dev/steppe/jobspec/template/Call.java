package dev.steppe.jobspec.template;

import java.util.List;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/** One call of a function: its arguments, each read as the type that the function needs. */
record Call(String function, List<Object> values, TemplateEvaluator evaluator) {

  int count() {
    return values.size();
  }

  Object get(int index) {
    return values.get(index);
  }

  List<Object> from(int index) {
    return values.subList(index, values.size());
  }

  String text(int index) {
    return asText(get(index));
  }

  /** Empty text if there is no such argument. */
  String optionalText(int index) {
    return index < count() ? text(index) : "";
  }

  long whole(int index) {
    if (get(index) instanceof Long number) {
      return number;
    }
    throw RenderException.expected("a whole number", get(index));
  }

  List<?> list(int index) {
    if (get(index) instanceof List<?> list) {
      budget().spend(list.size());
      return list;
    }
    throw RenderException.expected("a list", get(index));
  }

  Dict dict(int index) {
    if (get(index) instanceof Dict dict) {
      return dict;
    }
    throw RenderException.expected("a map", get(index));
  }

  RenderBudget budget() {
    return evaluator.budget();
  }

  Output output() {
    return new Output(budget());
  }

  String print(Object value) {
    return GoValues.print(value, budget());
  }

  Sources sources() {
    return evaluator.tracker().sources();
  }

  /** The answer, which is JSON's null while there is none. */
  JsonNode ask(TemplateQuery query) {
    return askUntil(query, _ -> true);
  }

  JsonNode askUntil(TemplateQuery query, Predicate<JsonNode> enough) {
    JsonNode answer = evaluator.tracker().ask(function, query, enough);
    budget().spendOnItems(answer.size());
    return answer;
  }

  static String asText(Object value) {
    if (GoValues.plain(value) instanceof String text) {
      return text;
    }
    throw RenderException.expected("text", value);
  }
}
