package dev.steppe.jobspec.hcl.function;

import dev.steppe.jobspec.hcl.value.Converter;
import dev.steppe.jobspec.hcl.value.EvaluationBudget;
import dev.steppe.jobspec.hcl.value.Value;
import dev.steppe.jobspec.hcl.value.ValueException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.events.SequenceStartEvent;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;

/** {@code yamldecode}. It reads the parser's events, so no tag can make an object. */
final class YamlDecoder {
  private static final int STEPS_PER_PARSER = 200;
  private static final int STEPS_PER_CHARACTER = 2;
  private static final int STEPS_PER_NODE = 10;

  private final Parser parser;
  private final EvaluationBudget budget;
  private final Map<String, Value> anchors = new HashMap<>();

  private YamlDecoder(String text, EvaluationBudget budget) {
    this.parser = new ParserImpl(new StreamReader(text), new LoaderOptions());
    this.budget = budget;
  }

  static Value decode(String text, EvaluationBudget budget) {
    budget.spend(STEPS_PER_PARSER + (long) STEPS_PER_CHARACTER * text.length());
    try {
      return new YamlDecoder(text, budget).document();
    } catch (MarkedYAMLException e) {
      var mark = e.getProblemMark();
      throw new ValueException(
          "the YAML is invalid at line "
              + (mark.getLine() + 1)
              + ", column "
              + (mark.getColumn() + 1));
    } catch (YAMLException | IllegalArgumentException _) {
      throw new ValueException("the YAML holds a character that YAML does not allow");
    }
  }

  private Value document() {
    parser.getEvent();
    if (!take(Event.ID.DocumentStart)) {
      throw new ValueException("the text is empty");
    }
    Value value = node(0);
    if (!take(Event.ID.DocumentEnd) || !take(Event.ID.StreamEnd)) {
      throw new ValueException("the text holds more than one document");
    }
    return value;
  }

  private boolean take(Event.ID kind) {
    boolean found = parser.checkEvent(kind);
    if (found) {
      parser.getEvent();
    }
    return found;
  }

  private Value node(int depth) {
    EvaluationBudget.checkDepth(depth);
    budget.spend(STEPS_PER_NODE);
    NodeEvent event = (NodeEvent) parser.getEvent();
    Value value =
        switch (event) {
          case AliasEvent alias -> aliased(alias);
          case ScalarEvent scalar -> YamlScalars.read(scalar, budget);
          case SequenceStartEvent _ -> sequence(depth);
          default -> mapping(depth);
        };
    if (event.getAnchor() != null) {
      anchors.put(event.getAnchor(), value);
    }
    return value;
  }

  private Value aliased(AliasEvent alias) {
    Value value = anchors.get(alias.getAnchor());
    if (value == null) {
      throw new ValueException(
          "the alias on line "
              + (alias.getStartMark().getLine() + 1)
              + " has no finished anchor before it");
    }
    return budget.spendOn(value);
  }

  private Value sequence(int depth) {
    List<Value> items = new ArrayList<>();
    while (!take(Event.ID.SequenceEnd)) {
      items.add(node(depth + 1));
    }
    return Value.tuple(items);
  }

  private Value mapping(int depth) {
    Map<String, Value> fields = new TreeMap<>();
    while (!take(Event.ID.MappingEnd)) {
      boolean merges =
          parser.peekEvent() instanceof ScalarEvent key
              && key.isPlain()
              && key.getValue().equals("<<");
      String key = Converter.string(node(depth + 1));
      Value value = node(depth + 1);
      if (merges) {
        fields.putAll(Converter.mapping(value).fields());
      } else {
        fields.put(key, value);
      }
    }
    return Value.object(fields);
  }
}
