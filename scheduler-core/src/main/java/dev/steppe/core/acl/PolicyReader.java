package dev.steppe.core.acl;

import dev.steppe.jobspec.hcl.Document;
import dev.steppe.jobspec.hcl.Hcl;
import dev.steppe.jobspec.hcl.source.Diagnostic;
import dev.steppe.jobspec.hcl.source.DiagnosticsException;
import dev.steppe.jobspec.hcl.source.Range;
import dev.steppe.jobspec.hcl.source.Source;
import dev.steppe.jobspec.hcl.tree.Attribute;
import dev.steppe.jobspec.hcl.tree.Block;
import dev.steppe.jobspec.hcl.tree.Body;
import dev.steppe.jobspec.hcl.value.Value;
import dev.steppe.jobspec.text.Names;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads one policy, and reports every mistake in it at once. */
final class PolicyReader {
  private static final String DENY = "deny";
  private static final Pattern NAME_PATTERN = Pattern.compile("[a-zA-Z0-9*-]{1,128}");
  private static final Pattern VOLUME_PATTERN = Pattern.compile("[a-zA-Z0-9*_.\\[\\]-]{1,128}");
  private static final Pattern POOL_PATTERN = Pattern.compile("[a-zA-Z0-9*_-]{1,128}");
  private static final Pattern PATH_PATTERN = Pattern.compile("[^/\\p{Cntrl}]\\P{Cntrl}{0,255}");
  private static final Set<String> RULES =
      Set.of(
          "namespace", "host_volume", "node_pool", "node", "agent", "operator", "plugin", "quota");
  private static final Set<String> LABELLED =
      Set.of("namespace", "host_volume", "node_pool", "path");

  /** Nomad's rules and capabilities for features that Steppe does not have. */
  private static final Pattern ABSENT_FEATURES =
      Pattern.compile("sentinel.*|submit-recommendation");

  private final List<Diagnostic> errors = new ArrayList<>();
  private final List<Rules<Capability>> namespaces = new ArrayList<>();
  private final List<Rules<VariableCapability>> variables = new ArrayList<>();
  private final List<Rules<VolumeCapability>> volumes = new ArrayList<>();
  private final List<Rules<PoolCapability>> pools = new ArrayList<>();
  private final List<Rules<Privilege>> cluster = new ArrayList<>();

  Permissions read(Source source) {
    Document document = Hcl.evaluate(source, PolicyReader::labels);
    if (!document.diagnostics().isEmpty()) {
      throw new DiagnosticsException(document.diagnostics());
    }
    Body body = document.body();
    expect(body, Set.of(), RULES).forEach(this::rule);
    if (errors.isEmpty() && body.blocks().isEmpty()) {
      error("Empty policy", "A policy needs at least one rule.", source.start());
    }
    if (!errors.isEmpty()) {
      throw new DiagnosticsException(errors);
    }
    return new Permissions(
        Rules.joining(namespaces.stream()),
        Rules.joining(variables.stream()),
        Rules.joining(volumes.stream()),
        Rules.joining(pools.stream()),
        Rules.joining(cluster.stream()));
  }

  private static OptionalInt labels(List<String> path, String name) {
    boolean block = path.isEmpty() || name.equals("variables") || name.equals("path");
    return block ? OptionalInt.of(LABELLED.contains(name) ? 1 : 0) : OptionalInt.empty();
  }

  private void rule(Block block) {
    switch (block.type()) {
      case "namespace" -> namespace(block);
      case "node_pool" ->
          pools.add(Rules.of(grant(block, RuleKind.NODE_POOL), label(block, POOL_PATTERN)));
      case "host_volume" ->
          volumes.add(Rules.of(grant(block, RuleKind.HOST_VOLUME), label(block, VOLUME_PATTERN)));
      default -> {
        unlabelled(block);
        cluster.add(
            Rules.of(
                grant(block, Objects.requireNonNull(RuleKind.CLUSTER.get(block.type()))),
                block.type()));
      }
    }
  }

  private void namespace(Block block) {
    String name = block.labels().isEmpty() ? "default" : label(block, NAME_PATTERN);
    List<Block> nested =
        expect(block.body(), Set.of("policy", "capabilities"), Set.of("variables"));
    // A rule that is only about variables leaves the namespace's jobs to wider rules.
    if (nested.isEmpty() || !block.body().attributes().isEmpty()) {
      namespaces.add(Rules.of(words(block, RuleKind.NAMESPACE), name));
    }
    for (Block paths : nested) {
      unlabelled(paths);
      for (Block path : expect(paths.body(), Set.of(), Set.of("path"))) {
        variables.add(Rules.of(grant(path, RuleKind.VARIABLES), name, label(path, PATH_PATTERN)));
      }
    }
  }

  private <C> CapabilitySet<C> grant(Block block, RuleKind<C> vocabulary) {
    Set<String> arguments =
        vocabulary.policies().isEmpty()
            ? Set.of("capabilities")
            : vocabulary.capabilities().isEmpty()
                ? Set.of("policy")
                : Set.of("policy", "capabilities");
    expect(block.body(), arguments, Set.of());
    return words(block, vocabulary);
  }

  private <C> CapabilitySet<C> words(Block block, RuleKind<C> vocabulary) {
    if (block.body().attributes().isEmpty()) {
      error("Empty rule", "Say what this rule allows, or deny.", block.range());
    }
    CapabilitySet<C> grant = CapabilitySet.nothing();
    for (Attribute attribute : block.body().attributes()) {
      if (attribute.name().equals("policy") && !vocabulary.policies().isEmpty()) {
        grant =
            grant.and(
                word(attribute.value(), "policy", vocabulary.policies(), attribute.valueRange()));
      } else if (attribute.name().equals("capabilities") && !vocabulary.capabilities().isEmpty()) {
        for (Value item : items(attribute)) {
          grant =
              grant.and(
                  word(item, "capability", vocabulary.capabilities(), attribute.valueRange()));
        }
      }
    }
    return grant;
  }

  private List<Value> items(Attribute attribute) {
    if (attribute.value() instanceof Value.Seq list) {
      return list.items();
    }
    error("Invalid capabilities", "Write a list of strings.", attribute.valueRange());
    return List.of();
  }

  private <C> CapabilitySet<C> word(
      Value value, String kind, Map<String, Set<C>> meanings, Range range) {
    if (!(value instanceof Value.Str(String word))) {
      error("Invalid " + kind, "Write a string.", range);
      return CapabilitySet.nothing();
    }
    if (word.equals(DENY)) {
      return CapabilitySet.denial();
    }
    Set<C> meaning = meanings.get(word);
    if (meaning == null) {
      unknown(
          kind, word, Stream.concat(meanings.keySet().stream(), Stream.of(DENY)).toList(), range);
      return CapabilitySet.nothing();
    }
    return CapabilitySet.of(meaning);
  }

  /** Reports what does not belong in a body, and gives the blocks that do. */
  private List<Block> expect(Body body, Set<String> arguments, Set<String> blocks) {
    body.attributes().stream()
        .filter(attribute -> !arguments.contains(attribute.name()))
        .forEach(
            attribute -> unknown("argument", attribute.name(), arguments, attribute.nameRange()));
    body.blocks().stream()
        .filter(block -> !blocks.contains(block.type()))
        .forEach(block -> unknown("block", block.type(), blocks, block.range()));
    return body.blocks().stream().filter(block -> blocks.contains(block.type())).toList();
  }

  private String label(Block block, Pattern valid) {
    if (block.labels().size() == 1 && valid.matcher(block.labels().getFirst()).matches()) {
      return block.labels().getFirst();
    }
    error(
        "Invalid " + block.type() + " label",
        "It takes one name, which may hold * and does not start with a slash.",
        block.range());
    return "";
  }

  private void unlabelled(Block block) {
    if (!block.labels().isEmpty()) {
      error("Unexpected label", "A " + block.type() + " block has no name.", block.range());
    }
  }

  private void unknown(String kind, String word, Collection<String> known, Range range) {
    String named = kind + " " + Names.quoted(word);
    if (ABSENT_FEATURES.matcher(word).matches()) {
      error(
          "Unsupported " + named,
          "It is for a part of Nomad that Steppe does not have. Remove it.",
          range);
    } else {
      error(
          "Unknown " + named,
          known.isEmpty()
              ? "None belongs here."
              : "Use one of: " + String.join(", ", new TreeSet<>(known)) + ".",
          range);
    }
  }

  private void error(String summary, String detail, Range range) {
    errors.add(new Diagnostic(summary, detail, range));
  }
}
