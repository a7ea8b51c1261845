package dev.steppe.jobspec.template;

import static dev.steppe.jobspec.template.ResponseReader.text;
import static dev.steppe.jobspec.template.ResponseReader.whole;

import dev.steppe.jobspec.template.TemplateQuery.Kind;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;

/** Functions that read variables, and services whose provider is {@code nomad}. */
final class NomadBuiltins {
  private NomadBuiltins() {}

  static List<Builtin> all() {
    return List.of(
        Builtin.of("nomadVar", 1, call -> items(call, variable(call, ResponseReader::exists))),
        Builtin.of("nomadVarExists", 1, call -> ResponseReader.exists(variable(call, _ -> true))),
        new Builtin("nomadVarList", 0, 1, call -> variables(call, _ -> true)),
        new Builtin("nomadVarListSafe", 0, 1, call -> variables(call, all -> !all.isEmpty())),
        new Builtin("nomadService", 1, 3, NomadBuiltins::instances),
        Builtin.of("nomadServices", 0, NomadBuiltins::services));
  }

  private static JsonNode variable(Call call, Predicate<JsonNode> enough) {
    String path = path(call);
    return path.isEmpty()
        ? NullNode.getInstance()
        : call.askUntil(TemplateQuery.of(Kind.VARIABLE, path), enough);
  }

  private static List<Struct> variables(Call call, Predicate<JsonNode> enough) {
    JsonNode found = call.askUntil(TemplateQuery.of(Kind.VARIABLES, path(call)), enough);
    return ResponseReader.each(call, found.valueStream(), NomadBuiltins::metadata, "/Path");
  }

  /** The path of {@code PATH@NAMESPACE}. */
  private static String path(Call call) {
    String[] parts = call.optionalText(0).strip().split("@", 2);
    String own = call.sources().env("NOMAD_NAMESPACE");
    if (parts.length > 1 && !parts[1].equals(own) && !parts[1].equals(own + ".global")) {
      throw new RenderException("a task reads variables only in its own namespace");
    }
    return TemplateQuery.withoutOuterSlashes(parts[0]);
  }

  private static Dict items(Call call, JsonNode variable) {
    SortedMap<String, Struct> items = new TreeMap<>();
    call.budget().spendOnItems(4L * variable.path("Items").size());
    variable
        .path("Items")
        .forEachEntry((key, value) -> items.put(key, item(key, value.asString())));
    List<Struct> tuples =
        items.keySet().stream()
            .map(key -> Struct.of("K", key, "V", text(variable.path("Items"), key)))
            .toList();
    Map<String, Object> parent = new LinkedHashMap<>(metadata(variable).fields());
    parent.put("Items", Dict.of(items, item("", "")));
    return new Dict(
        items,
        item("", ""),
        Map.of(
            "Keys", List.copyOf(items.keySet()),
            "Values", items.values().stream().map(GoValues::plain).toList(),
            "Tuples", tuples,
            "ItemsMap", ResponseReader.textMap(variable.path("Items")),
            "Metadata", metadata(variable),
            "Parent", new Struct(parent, null)));
  }

  private static Struct item(String key, String value) {
    return Struct.of("Key", key, "Value", value).printedAs(value);
  }

  private static Struct metadata(JsonNode variable) {
    return Struct.of(
            "Namespace", text(variable, "Namespace"),
            "Path", text(variable, "Path"),
            "CreateIndex", whole(variable, "CreateIndex"),
            "ModifyIndex", whole(variable, "ModifyIndex"))
        .printedAs(text(variable, "Path"));
  }

  /** Takes {@code TAG.NAME}, or a count and a key before it to get a stable few. */
  private static List<Struct> instances(Call call) {
    if (call.count() == 2
        || (call.count() == 3 && (call.whole(0) < 0 || call.whole(0) > 1_000_000))) {
      throw new RenderException("expected a name, or a count, a key and a name");
    }
    String asked = call.text(call.count() - 1);
    String name = asked.substring(asked.lastIndexOf('.') + 1);
    String tag = asked.substring(0, Math.max(0, asked.lastIndexOf('.')));
    if (name.isEmpty()) {
      return List.of();
    }
    if (!name.matches("[\\w-]+")) {
      throw new RenderException("the argument is not a service's name");
    }
    Map<String, String> choice =
        call.count() == 3 ? Map.of("choose", call.whole(0) + "|" + call.text(1)) : Map.of();
    Stream<JsonNode> found =
        call.ask(new TemplateQuery(Kind.NOMAD_SERVICE, name, choice))
            .valueStream()
            .filter(
                each -> tag.isEmpty() || ResponseReader.sorted(each.path("Tags")).contains(tag));
    return ResponseReader.each(call, found, NomadBuiltins::instance, "/ID");
  }

  private static Struct instance(JsonNode instance) {
    return Struct.of(
        "ID", text(instance, "ID"),
        "Name", text(instance, "ServiceName"),
        "Node", text(instance, "NodeID"),
        "Address", text(instance, "Address"),
        "Port", whole(instance, "Port"),
        "Datacenter", text(instance, "Datacenter"),
        "Tags", ResponseReader.sorted(instance.path("Tags")),
        "JobID", text(instance, "JobID"),
        "AllocID", text(instance, "AllocID"));
  }

  private static List<Struct> services(Call call) {
    JsonNode services =
        call.ask(TemplateQuery.of(Kind.NOMAD_SERVICES, "")).path(0).path("Services");
    return ResponseReader.each(
        call,
        services.valueStream(),
        each ->
            Struct.of(
                "Name",
                text(each, "ServiceName"),
                "Tags",
                ResponseReader.sorted(each.path("Tags"))),
        "/ServiceName");
  }
}
