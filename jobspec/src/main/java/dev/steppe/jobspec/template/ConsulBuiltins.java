package dev.steppe.jobspec.template;

import static dev.steppe.jobspec.template.ResponseReader.text;
import static dev.steppe.jobspec.template.ResponseReader.whole;

import dev.steppe.jobspec.template.TemplateQuery.Kind;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;

/** Functions that read Consul's keys and catalog. */
final class ConsulBuiltins {
  private static final String DATACENTER = "(?:@(?<dc>[\\w.-]+))?";
  private static final String NEAR = "(?:~(?<near>[\\w.-]+))?";
  private static final Pattern KEY = Pattern.compile("/?(?<name>[^@?]*)" + DATACENTER);
  private static final Pattern NODE = Pattern.compile("(?<name>[\\w.-]*)" + DATACENTER + NEAR);
  private static final Pattern SERVICE =
      Pattern.compile(
          "(?:(?<tag>[\\w=:.-]+)\\.)?(?<name>[\\w-]+)"
              + DATACENTER
              + NEAR
              + "(?:\\|(?<filter>[\\w, ]+))?");
  private static final int LONGEST_QUERY = 2000;
  private static final Set<String> FILTERS =
      Set.of("any", "passing", "warning", "critical", "maintenance");

  private ConsulBuiltins() {}

  static List<Builtin> all() {
    return List.of(
        Builtin.of("key", 1, call -> value(call, key(call, ResponseReader::exists))),
        Builtin.of("keyExists", 1, call -> !key(call, _ -> true).isMissingNode()),
        Builtin.of("keyOrDefault", 2, ConsulBuiltins::keyOrDefault),
        Builtin.of("ls", 1, call -> keys(call, false, _ -> true)),
        Builtin.of("tree", 1, call -> keys(call, true, _ -> true)),
        Builtin.of("safeLs", 1, call -> keys(call, false, ResponseReader::exists)),
        Builtin.of("safeTree", 1, call -> keys(call, true, ResponseReader::exists)),
        new Builtin("service", 1, 2, call -> instances(call, Kind.SERVICE)),
        new Builtin("connect", 1, 2, call -> instances(call, Kind.CONNECT)),
        new Builtin("services", 0, 1, ConsulBuiltins::services),
        new Builtin("nodes", 0, 1, ConsulBuiltins::nodes),
        new Builtin("node", 0, 1, ConsulBuiltins::node),
        Builtin.of(
            "datacenters",
            0,
            call -> ResponseReader.sorted(call.ask(TemplateQuery.of(Kind.DATACENTERS, "")))));
  }

  private static JsonNode key(Call call, Predicate<JsonNode> enough) {
    TemplateQuery query = query(Kind.KEY, parse(KEY, call.text(0)));
    return query.name().isEmpty()
        ? NullNode.getInstance().path(0)
        : call.askUntil(query, enough).path(0);
  }

  private static String keyOrDefault(Call call) {
    String value = value(call, key(call, _ -> true));
    return value.isEmpty() ? call.text(1) : value;
  }

  private static String value(Call call, JsonNode entry) {
    call.budget().spendOnText(text(entry, "Value").length());
    return EncodingBuiltins.decode(Base64.getDecoder(), text(entry, "Value"));
  }

  private static List<Struct> keys(Call call, boolean deep, Predicate<JsonNode> enough) {
    TemplateQuery query = query(Kind.KEYS, parse(KEY, call.text(0)));
    Function<JsonNode, String> below =
        entry -> text(entry, "Key").substring(query.name().length()).replaceFirst("^/+", "");
    Stream<JsonNode> entries =
        call.askUntil(query, enough)
            .valueStream()
            .filter(entry -> {
              String key = below.apply(entry);
              return !key.isEmpty() && (deep ? !key.endsWith("/") : !key.contains("/"));
            });
    return ResponseReader.each(
        call,
        entries,
        entry ->
            Struct.of(
                "Path", text(entry, "Key"),
                "Key", below.apply(entry),
                "Value", value(call, entry),
                "CreateIndex", whole(entry, "CreateIndex"),
                "ModifyIndex", whole(entry, "ModifyIndex"),
                "LockIndex", whole(entry, "LockIndex"),
                "Flags", whole(entry, "Flags"),
                "Session", text(entry, "Session")));
  }

  private static List<Struct> instances(Call call, Kind kind) {
    if (call.text(0).isEmpty()) {
      return List.of();
    }
    Matcher asked = parse(SERVICE, call.text(0) + (call.count() > 1 ? "|" + call.text(1) : ""));
    List<String> filters =
        List.of(Objects.toString(asked.group("filter"), "passing").strip().split(" *, *"));
    if (!FILTERS.containsAll(filters)) {
      throw new RenderException("a filter must be any, passing, warning, critical or maintenance");
    }
    Stream<JsonNode> entries =
        call.ask(query(kind, asked))
            .valueStream()
            .filter(
                entry -> filters.contains("any") || filters.contains(ConsulObjects.status(entry)));
    return asked.group("near") == null
        ? ResponseReader.each(call, entries, ConsulObjects::instance, "/Node/Node", "/Service/ID")
        : ResponseReader.each(call, entries, ConsulObjects::instance);
  }

  private static List<Struct> services(Call call) {
    JsonNode services = call.ask(query(Kind.SERVICES, unnamed(call)));
    return services.propertyNames().stream()
        .sorted()
        .map(name -> Struct.of("Name", name, "Tags", ResponseReader.sorted(services.path(name))))
        .toList();
  }

  private static List<Struct> nodes(Call call) {
    Matcher asked = unnamed(call);
    Stream<JsonNode> nodes = call.ask(query(Kind.NODES, asked)).valueStream();
    return asked.group("near") == null
        ? ResponseReader.each(call, nodes, ConsulObjects::node, "/Node", "/Address")
        : ResponseReader.each(call, nodes, ConsulObjects::node);
  }

  private static Object node(Call call) {
    TemplateQuery asked = query(Kind.NODE, parse(NODE, call.optionalText(0)));
    String name =
        asked.name().isEmpty()
            ? text(call.ask(TemplateQuery.of(Kind.CONSUL_AGENT, "")).path("Config"), "NodeName")
            : asked.name();
    if (name.isEmpty()) {
      return GoValues.NIL;
    }
    JsonNode found = call.ask(new TemplateQuery(Kind.NODE, name, asked.parameters()));
    return Struct.of(
        "Node",
        ResponseReader.exists(found) ? ConsulObjects.node(found.path("Node")) : GoValues.NIL,
        "Services",
        ResponseReader.each(
            call, found.path("Services").valueStream(), ConsulObjects::ofNode, "/Service", "/ID"));
  }

  private static Matcher unnamed(Call call) {
    Matcher asked = parse(NODE, call.optionalText(0));
    if (!asked.group("name").isEmpty()) {
      throw new RenderException("the argument must be @DATACENTER");
    }
    return asked;
  }

  private static Matcher parse(Pattern form, String text) {
    Matcher asked = form.matcher(text);
    if (text.contains("?")) {
      throw new RenderException("Consul's namespaces, partitions and peers are not supported");
    }
    if (text.length() > LONGEST_QUERY || !asked.matches()) {
      throw new RenderException("the argument is not a name that Consul could have");
    }
    return asked;
  }

  private static TemplateQuery query(Kind kind, Matcher asked) {
    Map<String, String> parameters = new HashMap<>();
    for (String name : List.of("dc", "tag", "near")) {
      if (asked.namedGroups().containsKey(name) && asked.group(name) != null) {
        parameters.put(name, asked.group(name));
      }
    }
    return new TemplateQuery(kind, asked.group("name"), parameters);
  }
}
