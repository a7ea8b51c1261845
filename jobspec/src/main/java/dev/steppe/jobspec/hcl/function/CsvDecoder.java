package dev.steppe.jobspec.hcl.function;

import dev.steppe.jobspec.hcl.value.EvaluationBudget;
import dev.steppe.jobspec.hcl.value.Strings;
import dev.steppe.jobspec.hcl.value.Value;
import dev.steppe.jobspec.hcl.value.ValueException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** {@code csvdecode}: RFC 4180, with the first row naming the columns. */
final class CsvDecoder {
  private final String text;
  private final EvaluationBudget budget;
  private int at;
  private int rows;

  private CsvDecoder(String text, EvaluationBudget budget) {
    this.text = text.replace("\r\n", "\n") + "\n";
    this.budget = budget;
  }

  static Value decode(String text, EvaluationBudget budget) {
    return new CsvDecoder(text, budget).table();
  }

  private Value table() {
    List<String> names = row();
    if (names.isEmpty() || new HashSet<>(names).size() < names.size()) {
      throw new ValueException("the first row must give each column a name of its own");
    }
    List<Value> objects = new ArrayList<>();
    for (List<String> row = row(); !row.isEmpty(); row = row()) {
      if (row.size() != names.size()) {
        throw new ValueException(
            "row " + rows + " does not have " + names.size() + " fields, as the first does");
      }
      Map<String, Value> fields = new TreeMap<>();
      for (int i = 0; i < row.size(); i++) {
        fields.put(names.get(i), Value.of(row.get(i)));
      }
      objects.add(budget.spendOn(Value.object(fields)));
    }
    return CollectionFunctions.list(objects);
  }

  /** The next row that is not blank, which is empty at the end. */
  private List<String> row() {
    while (text.startsWith("\n", at)) {
      at++;
    }
    rows++;
    List<String> fields = new ArrayList<>();
    for (boolean more = at < text.length(); more; ) {
      budget.spend(3);
      fields.add(Strings.normalize(text.charAt(at) == '"' ? quoted() : bare()));
      char end = text.charAt(at++);
      if (end != ',' && end != '\n') {
        throw misplacedQuote();
      }
      more = end == ',';
    }
    return fields;
  }

  private String bare() {
    int start = at;
    while (",\n\"".indexOf(text.charAt(at)) < 0) {
      at++;
    }
    return text.substring(start, at);
  }

  private String quoted() {
    int start = at + 1;
    do {
      at = text.indexOf('"', at + 1) + 1;
      if (at == 0) {
        throw misplacedQuote();
      }
    } while (text.charAt(at) == '"');
    return text.substring(start, at - 1).replace("\"\"", "\"");
  }

  private ValueException misplacedQuote() {
    return new ValueException("row " + rows + " has a quote that is out of place or never closed");
  }
}
