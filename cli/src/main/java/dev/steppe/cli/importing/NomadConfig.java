package dev.steppe.cli.importing;

import dev.steppe.client.ClientException;
import dev.steppe.jobspec.hcl.Document;
import dev.steppe.jobspec.hcl.Hcl;
import dev.steppe.jobspec.hcl.source.Diagnostic;
import dev.steppe.jobspec.hcl.source.Source;
import dev.steppe.jobspec.hcl.tree.Block;
import dev.steppe.jobspec.hcl.tree.Body;
import dev.steppe.jobspec.hcl.value.Value;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The merged files of one Nomad agent, as keys such as {@code client.meta.rack}. Reading a key
 * takes it out, so what is left has not been translated. No error quotes a value.
 */
final class NomadConfig {
  /** Blocks that may be repeated for several clusters, and name theirs inside. */
  private static final Set<String> NAMED_INSIDE = Set.of("vault", "consul");

  private final SortedMap<String, String> values = new TreeMap<>();

  /** As in Nomad, a later file wins. */
  void add(Source source) {
    Document document = Hcl.evaluateHcl1(source, (_, _) -> OptionalInt.empty());
    if (!document.diagnostics().isEmpty()) {
      throw new ClientException(
          document.diagnostics().stream()
              .map(Diagnostic::message)
              .distinct()
              .collect(Collectors.joining("\n")));
    }
    if (!document.body().blocks("job").isEmpty()) {
      throw new ClientException(
          "%s is a job, and not an agent's configuration.".formatted(source.name()));
    }
    add("", document.body());
  }

  Optional<String> take(String key) {
    return Optional.ofNullable(values.remove(key)).filter(value -> !value.isEmpty());
  }

  /** Takes the key only if it can be translated. */
  Optional<String> take(String key, Function<String, Optional<String>> translation) {
    Optional<String> translated =
        Optional.ofNullable(values.get(key))
            // Nomad fills in such a template from the machine's interfaces.
            .filter(value -> !value.isEmpty() && !value.contains("{{"))
            .flatMap(translation);
    translated.ifPresent(_ -> values.remove(key));
    return translated;
  }

  boolean takeSwitch(String key) {
    return take(key, NomadConfig::bool).map(Boolean::parseBoolean).orElse(false);
  }

  static Optional<String> bool(String value) {
    return value.matches("(?i)true|t|1")
        ? Optional.of("true")
        : Optional.of("false").filter(_ -> value.matches("(?i)false|f|0"));
  }

  /** What stands between the two, in each key that is left. */
  List<String> names(String before, String after) {
    return values.keySet().stream()
        .filter(key -> key.startsWith(before) && key.substring(before.length()).endsWith(after))
        .map(key -> key.substring(before.length(), key.length() - after.length()))
        .toList();
  }

  private void add(String prefix, Body body) {
    body.attributes().forEach(each -> add(prefix + each.name(), each.value()));
    for (Block block : body.blocks()) {
      Optional<Value> name =
          block.body().attributes().stream()
              .filter(each -> each.name().equals("name"))
              .map(each -> each.value())
              .findFirst();
      String labels = block.labels().stream().map(it -> it + ".").collect(Collectors.joining());
      add(named(prefix + block.type(), name.orElse(null)) + "." + labels, block.body());
    }
  }

  private void add(String key, Value value) {
    switch (value) {
      case Value.Obj object -> {
        String prefix = named(key, object.fields().get("name")) + ".";
        object.fields().forEach((name, field) -> add(prefix + name, field));
      }
      // JSON writes a repeated block as a list.
      case Value.Seq list when list.items().stream().anyMatch(Value.Obj.class::isInstance) ->
          list.items().forEach(item -> add(key, item));
      case Value.Null _ -> {}
      default -> values.put(key, text(value));
    }
  }

  private static String named(String key, @Nullable Value name) {
    return !NAMED_INSIDE.contains(key) || name == null || text(name).equals("default")
        ? key
        : "%s[%s]".formatted(key, text(name));
  }

  private static String text(Value value) {
    return switch (value) {
      case Value.Str text -> text.value();
      case Value.Num number -> number.text();
      case Value.Bool bool -> String.valueOf(bool.value());
      case Value.Seq list ->
          list.items().stream().map(NomadConfig::text).collect(Collectors.joining(","));
      default -> "";
    };
  }
}
