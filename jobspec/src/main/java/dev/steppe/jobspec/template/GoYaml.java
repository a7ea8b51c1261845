package dev.steppe.jobspec.template;

import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeId;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.resolver.Resolver;

/** YAML, in the style that Nomad's templates write. */
final class GoYaml {
  private static final Resolver RESOLVER = new Resolver();

  private GoYaml() {}

  static String write(Object value, RenderBudget budget) {
    var text = new StringWriter();
    new Yaml(new DumperOptions()).serialize(node(value, budget, 1), text);
    return text.toString().strip();
  }

  static Object read(String text, RenderBudget budget) {
    Object loaded;
    try {
      loaded = new Yaml(new SafeConstructor(new LoaderOptions())).load(text);
    } catch (RuntimeException _) {
      throw new RenderException("the text is not YAML");
    }
    return value(loaded, budget);
  }

  private static Object value(@Nullable Object loaded, RenderBudget budget) {
    return budget.deeper(() ->
        switch (loaded) {
          case null -> GoValues.NIL;
          case Integer number -> number.longValue();
          case String _, Long _, Double _, Boolean _ -> loaded;
          case List<?> list -> list.stream().map(item -> value(item, budget)).toList();
          case Map<?, ?> map -> {
            Dict dict = Dict.empty();
            map.forEach((key, item) ->
                dict.entries()
                    .put(GoValues.print(value(key, budget), budget), value(item, budget)));
            yield dict;
          }
          default -> throw new RenderException("dates, binary data and sets must be quoted");
        });
  }

  private static Node node(Object value, RenderBudget budget, int level) {
    budget.spendOnItems(level);
    return budget.deeper(() ->
        switch (GoValues.plain(value)) {
          case List<?> list ->
              new SequenceNode(
                  Tag.SEQ,
                  list.stream().map(item -> node(item, budget, level + 1)).toList(),
                  FlowStyle.BLOCK);
          case Dict dict -> mapping(dict.entries(), key -> key, budget, level);
          case Struct struct ->
              mapping(struct.fields(), key -> key.toLowerCase(Locale.ROOT), budget, level);
          case String text -> {
            budget.spend((long) text.length() * (1 + level / 8));
            yield new ScalarNode(Tag.STR, text, null, null, styleOf(text));
          }
          default -> {
            String text = value instanceof Nil ? "null" : GoValues.print(value, budget);
            yield new ScalarNode(tagOf(text), text, null, null, ScalarStyle.PLAIN);
          }
        });
  }

  private static Node mapping(
      Map<String, Object> entries, UnaryOperator<String> name, RenderBudget budget, int level) {
    List<NodeTuple> members = new ArrayList<>();
    entries.forEach((key, item) ->
        members.add(
            new NodeTuple(node(name.apply(key), budget, level), node(item, budget, level + 1))));
    return new MappingNode(Tag.MAP, members, FlowStyle.BLOCK);
  }

  private static ScalarStyle styleOf(String text) {
    if (text.contains("\n")) {
      return ScalarStyle.LITERAL;
    }
    boolean readsAsText = tagOf(text).equals(Tag.STR) && !text.matches("[yYnN]");
    return readsAsText ? ScalarStyle.PLAIN : ScalarStyle.DOUBLE_QUOTED;
  }

  private static Tag tagOf(String text) {
    return RESOLVER.resolve(NodeId.scalar, text, true);
  }
}
