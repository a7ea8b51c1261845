package dev.steppe.jobspec.hcl.function;

import dev.steppe.jobspec.hcl.value.EvaluationBudget;
import dev.steppe.jobspec.hcl.value.Strings;
import dev.steppe.jobspec.hcl.value.Value;
import dev.steppe.jobspec.hcl.value.ValueException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/** {@code csvdecode}: RFC 4180, with the first row naming the columns. */
final class CsvDecoder {
  /** Nomad refuses a quote anywhere but around a field, where the library would let it pass. */
  private static final Pattern WELL_QUOTED =
      Pattern.compile("(?:(?:\"(?:[^\"]++|\"\")*+\"|[^\",\n]*+)[,\n])*+");

  /** To Nomad a lone carriage return ends no row, so it is escaped with a non-character. */
  private static final CSVFormat FORMAT = CSVFormat.DEFAULT.builder().setEscape('\uFFFF').get();

  private CsvDecoder() {}

  static Value decode(String text, EvaluationBudget budget) {
    Iterator<CSVRecord> rows = rows(text.replace("\r\n", "\n") + "\n", budget).iterator();
    List<String> names =
        rows.hasNext() ? rows.next().stream().map(Strings::normalize).toList() : List.of();
    if (names.isEmpty() || new HashSet<>(names).size() < names.size()) {
      throw new ValueException("the first row must give each column a name of its own");
    }
    List<Value> objects = new ArrayList<>();
    while (rows.hasNext()) {
      CSVRecord row = rows.next();
      if (row.size() != names.size()) {
        throw new ValueException(
            "row %d does not have %d fields, as the first does"
                .formatted(row.getRecordNumber(), names.size()));
      }
      Map<String, Value> fields = new TreeMap<>();
      for (int i = 0; i < row.size(); i++) {
        fields.put(names.get(i), Value.of(Strings.normalize(row.get(i))));
      }
      objects.add(budget.spendOn(Value.object(fields)));
    }
    return CollectionFunctions.list(objects);
  }

  private static List<CSVRecord> rows(String text, EvaluationBudget budget) {
    budget.spend(3 * text.chars().filter(c -> c == ',' || c == '\n').count());
    Matcher valid = WELL_QUOTED.matcher(text);
    if (valid.lookingAt() && valid.end() < text.length()) {
      long line = text.chars().limit(valid.end()).filter(c -> c == '\n').count() + 1;
      throw new ValueException(
          "line " + line + " has a quote that is out of place or never closed");
    }
    try (var parser = CSVParser.parse(text.replaceAll("[\r\uFFFF]", "\uFFFF$0"), FORMAT)) {
      return parser.getRecords();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
