package dev.steppe.jobspec.template;

import static dev.steppe.jobspec.template.Builtin.ANY;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The common part of the Sprig library, which Nomad offers under the prefix {@code sprig_}. */
final class SprigBuiltins {
  private static final String PREFIX = "sprig_";

  /** Sprig's name for what consul-template has too. */
  private static final Map<String, String> ALIASES =
      Map.ofEntries(
          Map.entry("lower", "toLower"),
          Map.entry("upper", "toUpper"),
          Map.entry("title", "toTitle"),
          Map.entry("trim", "trimSpace"),
          Map.entry("trimPrefix", "trimPrefix"),
          Map.entry("trimSuffix", "trimSuffix"),
          Map.entry("replace", "replaceAll"),
          Map.entry("join", "join"),
          Map.entry("regexMatch", "regexMatch"),
          Map.entry("b64enc", "base64Encode"),
          Map.entry("b64dec", "base64Decode"),
          Map.entry("sha256sum", "sha256Hex"),
          Map.entry("toJson", "toJSON"),
          Map.entry("toPrettyJson", "toJSONPretty"),
          Map.entry("fromJson", "parseJSON"));

  private SprigBuiltins() {}

  static List<Builtin> all() {
    Map<String, Builtin> others =
        Builtins.byName(
            Stream.concat(TextBuiltins.all().stream(), EncodingBuiltins.all().stream()).toList());
    Stream<Builtin> aliases =
        ALIASES.entrySet().stream()
            .map(alias ->
                Objects.requireNonNull(others.get(alias.getValue())).named(alias.getKey()));
    return Stream.of(aliases, text().stream(), collections().stream(), logic().stream())
        .flatMap(functions -> functions)
        .map(function -> function.named(PREFIX + function.name()))
        .toList();
  }

  private static List<Builtin> text() {
    return List.of(
        Builtin.of("toString", 1, call -> call.print(call.get(0))),
        Builtin.of("quote", 1, call -> Literals.quote(call.print(call.get(0)))),
        Builtin.of("squote", 1, call -> "'" + call.print(call.get(0)) + "'"),
        Builtin.of(
            "contains", 2, call -> CollectionBuiltins.holds(call, call.text(1), call.text(0))),
        Builtin.of("hasPrefix", 2, call -> call.text(1).startsWith(call.text(0))),
        Builtin.of("hasSuffix", 2, call -> call.text(1).endsWith(call.text(0))),
        Builtin.of("splitList", 2, call -> TextBuiltins.split(call, call.text(1), call.text(0))),
        Builtin.of("indent", 2, SprigBuiltins::indent),
        Builtin.of("nindent", 2, call -> "\n" + indent(call)),
        Builtin.of(
            "regexReplaceAll",
            3,
            call -> TextBuiltins.regexReplace(call, call.text(1), call.text(2))));
  }

  private static List<Builtin> collections() {
    return List.of(
        new Builtin("list", 0, ANY, call -> List.copyOf(call.values())),
        new Builtin("dict", 0, ANY, SprigBuiltins::dict),
        Builtin.of(
            "first", 1, call -> call.list(0).isEmpty() ? GoValues.NIL : call.list(0).getFirst()),
        Builtin.of(
            "last", 1, call -> call.list(0).isEmpty() ? GoValues.NIL : call.list(0).getLast()),
        Builtin.of(
            "append",
            2,
            call -> Stream.concat(call.list(0).stream(), Stream.of(call.get(1))).toList()),
        Builtin.of("has", 2, call -> CollectionBuiltins.holds(call, call.list(1), call.get(0))),
        Builtin.of("uniq", 1, SprigBuiltins::unique),
        Builtin.of("sortAlpha", 1, call -> printed(call).sorted().toList()),
        Builtin.of("until", 1, call -> NumberBuiltins.between(call, 0, call.whole(0))),
        Builtin.of("hasKey", 2, call -> call.dict(0).entries().containsKey(call.text(1))),
        Builtin.of("get", 2, call -> call.dict(0).entries().getOrDefault(call.text(1), "")),
        Builtin.of(
            "keys",
            1,
            call ->
                GoValues.entries(call.dict(0), call.budget()).stream()
                    .map(Map.Entry::getKey)
                    .toList()));
  }

  private static List<Builtin> logic() {
    return List.of(
        new Builtin(
            "default",
            1,
            2,
            call -> call.get(GoValues.isTrue(call.values().getLast()) ? call.count() - 1 : 0)),
        Builtin.of("empty", 1, call -> !GoValues.isTrue(call.get(0))),
        new Builtin(
            "coalesce",
            0,
            ANY,
            call ->
                call.values().stream().filter(GoValues::isTrue).findFirst().orElse(GoValues.NIL)),
        Builtin.of("ternary", 3, call -> call.get(GoValues.isTrue(call.get(2)) ? 0 : 1)),
        Builtin.of("int", 1, call -> whole(call.get(0))),
        Builtin.of("atoi", 1, call -> whole(call.text(0))),
        Builtin.of("add1", 1, call -> whole(call.get(0)) + 1),
        new Builtin(
            "add", 0, ANY, call -> call.values().stream().mapToLong(SprigBuiltins::whole).sum()),
        Builtin.of("sub", 2, call -> whole(call.get(0)) - whole(call.get(1))),
        Builtin.of("mul", 2, call -> whole(call.get(0)) * whole(call.get(1))),
        Builtin.of(
            "div", 2, call -> whole(call.get(0)) / NumberBuiltins.divisor(whole(call.get(1)))),
        Builtin.of(
            "mod", 2, call -> whole(call.get(0)) % NumberBuiltins.divisor(whole(call.get(1)))));
  }

  /** Sprig reads whatever is not a number as zero. */
  private static long whole(Object value) {
    return switch (GoValues.plain(value)) {
      case Number number -> number.longValue();
      case String text when text.matches("[+-]?\\d{1,18}") -> Long.parseLong(text);
      default -> 0;
    };
  }

  /** Unlike {@code indent}, this one pads empty lines too. */
  private static String indent(Call call) {
    Output.checkRoom(call.whole(0));
    String margin = " ".repeat((int) Math.max(0, call.whole(0)));
    return margin
        + TextBuiltins.join(call, "\n" + margin, TextBuiltins.split(call, call.text(1), "\n"));
  }

  private static Dict dict(Call call) {
    Dict dict = Dict.empty();
    for (int i = 0; i < call.count(); i += 2) {
      dict.entries().put(call.print(call.get(i)), i + 1 < call.count() ? call.get(i + 1) : "");
    }
    return dict;
  }

  private static Stream<String> printed(Call call) {
    return call.list(0).stream()
        .map(item -> {
          String text = call.print(item);
          call.budget().spendOnText(text.length());
          return text;
        });
  }

  private static List<?> unique(Call call) {
    List<?> items = call.list(0);
    List<String> texts = printed(call).toList();
    Set<List<String>> seen = new HashSet<>();
    return IntStream.range(0, items.size())
        .filter(i -> seen.add(List.of(GoValues.typeOf(items.get(i)), texts.get(i))))
        .mapToObj(items::get)
        .toList();
  }
}
