package dev.steppe.ui.variable;

import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.variable.VariableRules;
import dev.steppe.jobspec.text.Names;
import dev.steppe.wire.variable.VariableView;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.util.DigestUtils;
import org.springframework.util.MultiValueMap;
import tools.jackson.databind.json.JsonMapper;

/**
 * What the editor of a variable holds.
 *
 * @param index the variable's when the editor was opened, or 0 for a new one
 */
record VariableForm(String namespace, String path, long index, List<Row> rows) {
  record Row(String key, String value) {}

  static VariableForm of(VariableView variable) {
    return new VariableForm(
        variable.namespace(),
        variable.path(),
        variable.modifyIndex(),
        new TreeMap<>(itemsOf(variable))
            .entrySet().stream().map(item -> new Row(item.getKey(), item.getValue())).toList());
  }

  /** Without the rows that are empty or to be removed. */
  static VariableForm read(
      String namespace, String path, long index, MultiValueMap<String, String> fields) {
    List<String> keys = fields.getOrDefault("key", List.of());
    List<String> values = fields.getOrDefault("value", List.of());
    List<String> removed = fields.getOrDefault("remove", List.of());
    if (keys.size() != values.size()) {
      throw Refusal.invalid("The form is not complete.");
    }
    return new VariableForm(
        namespace,
        path.strip(),
        index,
        IntStream.range(0, keys.size())
            .filter(row -> !removed.contains(Integer.toString(row)))
            .mapToObj(row -> new Row(keys.get(row), withLineFeeds(values.get(row))))
            .filter(row -> !row.key().isEmpty() || !row.value().isEmpty())
            .toList());
  }

  /** With an empty row at the end, for another key. */
  public List<Row> shown() {
    return Stream.concat(rows.stream(), Stream.of(new Row("", ""))).toList();
  }

  /**
   * A browser changes line endings, so a value that differs in nothing else stays as it is stored.
   */
  Map<String, String> items(VariableView stored) {
    Map<String, String> items = new TreeMap<>();
    for (Row row : rows) {
      if (row.key().isEmpty()) {
        throw Refusal.invalid("One of the items has no name.");
      }
      String before = itemsOf(stored).getOrDefault(row.key(), "");
      if (items.put(row.key(), withLineFeeds(before).equals(row.value()) ? before : row.value())
          != null) {
        throw Refusal.invalid("Two items are named %s.".formatted(Names.quoted(row.key())));
      }
    }
    if (items.isEmpty()) {
      throw Refusal.invalid("A variable needs at least one key.");
    }
    VariableRules.check(path, items);
    return items;
  }

  /** Such as "Changes password", for each key that differs. */
  List<String> changes(VariableView stored) {
    Map<String, String> before = itemsOf(stored);
    Map<String, String> after = items(stored);
    return Stream.concat(before.keySet().stream(), after.keySet().stream())
        .distinct()
        .sorted()
        .filter(key -> !Objects.equals(before.get(key), after.get(key)))
        .map(key ->
            (!before.containsKey(key) ? "Adds " : after.containsKey(key) ? "Changes " : "Removes ")
                + key)
        .toList();
  }

  /** Tells whether the form was edited after its plan was made. */
  String digest() {
    return DigestUtils.md5DigestAsHex(JsonMapper.shared().writeValueAsBytes(this));
  }

  @Override
  public String toString() {
    return "VariableForm[%s]".formatted(path);
  }

  private static Map<String, String> itemsOf(VariableView variable) {
    return Objects.requireNonNullElse(variable.items(), Map.of());
  }

  private static String withLineFeeds(String text) {
    return text.replaceAll("\r\n?", "\n");
  }
}
