package dev.steppe.jobspec.template;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Every function that a template can name. */
final class Builtins {
  static final Map<String, Builtin> ALL =
      byName(
          Stream.of(
                  LanguageBuiltins.all(),
                  TextBuiltins.all(),
                  NumberBuiltins.all(),
                  CollectionBuiltins.all(),
                  EncodingBuiltins.all(),
                  SprigBuiltins.all(),
                  ConsulBuiltins.all(),
                  NomadBuiltins.all(),
                  VaultBuiltins.all(),
                  HostBuiltins.all())
              .flatMap(List::stream)
              .toList());

  private Builtins() {}

  static Map<String, Builtin> byName(List<Builtin> functions) {
    return functions.stream().collect(Collectors.toUnmodifiableMap(Builtin::name, each -> each));
  }

  /** Why a function that Nomad has is missing here, to follow its name in a sentence. */
  static Optional<String> refusal(String name) {
    String later = "is not supported by this version of Steppe";
    return Optional.ofNullable(
        switch (name) {
          case "plugin" -> "is not supported, because it would run a program on the node";
          case "writeToFile" -> "is not supported: use another template block";
          case "caLeaf",
              "caRoots",
              "peerings",
              "partitions",
              "exportedServices",
              "importedServices",
              "byMeta",
              "sortByModifyIndex",
              "toTOML",
              "call" ->
              later;
          default -> name.matches("(sprig|spew)_\\w+") && !ALL.containsKey(name) ? later : null;
        });
  }

  /** Lets a template that names such a function be parsed, so that it is refused by name. */
  static Optional<Builtin> refusing(String name) {
    return refusal(name)
        .map(why ->
            new Builtin(
                name,
                0,
                Builtin.ANY,
                _ -> {
                  throw new RenderException("this function " + why);
                }));
  }
}
