package dev.steppe.cli.client.volume;

import dev.steppe.jobspec.hcl.source.Diagnostic;
import dev.steppe.jobspec.hcl.source.Range;
import dev.steppe.jobspec.hcl.tree.Attribute;
import dev.steppe.jobspec.hcl.tree.Block;
import dev.steppe.jobspec.hcl.tree.Body;
import dev.steppe.jobspec.hcl.value.Value;
import dev.steppe.jobspec.text.Names;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One block of a volume's file. It notes what is read, so that the rest can be refused. No error
 * quotes a value.
 */
final class SpecBody {
  private static final Pattern SIZE =
      Pattern.compile("(?i)(\\d{1,18}(?:\\.\\d{1,9})?) *(?:([kmgtp])(i?))?b?");

  private final Body body;
  private final List<Diagnostic> errors;
  private final Set<String> known = new TreeSet<>();
  private final List<SpecBody> children = new ArrayList<>();

  SpecBody(Body body, List<Diagnostic> errors) {
    this.body = body;
    this.errors = errors;
  }

  String text(String name) {
    return attribute(name).map(found -> text(name, found.value(), found.nameRange())).orElse("");
  }

  String required(String name) {
    if (attribute(name).isEmpty()) {
      error("Missing argument", "\"%s\" is required.".formatted(name), body.range());
    }
    return text(name);
  }

  /** Such as {@code 10GiB} or {@code 20G}, in bytes; 0 if it is left out. */
  long size(String name) {
    Attribute found = attribute(name).orElse(null);
    Matcher size = SIZE.matcher(text(name).strip());
    if (found == null) {
      return 0;
    }
    if (size.matches()) {
      int power =
          size.group(2) == null ? 0 : 1 + "kmgtp".indexOf(size.group(2).toLowerCase(Locale.ROOT));
      BigInteger bytes =
          new BigDecimal(size.group(1))
              .multiply(
                  BigDecimal.valueOf("i".equalsIgnoreCase(size.group(3)) ? 1024 : 1000).pow(power))
              .toBigInteger();
      if (bytes.bitLength() < Long.SIZE) {
        return bytes.longValue();
      }
    }
    error(
        "Invalid size",
        "Write \"%s\" like \"10GiB\" or \"20G\".".formatted(name),
        found.nameRange());
    return 0;
  }

  List<String> texts(String name) {
    Attribute found = attribute(name).orElse(null);
    if (found != null && found.value() instanceof Value.Seq list) {
      return list.items().stream().map(item -> text(name, item, found.nameRange())).toList();
    }
    if (found != null) {
      error(
          "Invalid value", "\"%s\" must be a list of strings.".formatted(name), found.nameRange());
    }
    return List.of();
  }

  /** Written as a block or as an argument. */
  Map<String, String> map(String name) {
    Map<String, String> entries = new TreeMap<>();
    attribute(name)
        .ifPresent(found -> {
          if (found.value() instanceof Value.Obj object) {
            object
                .fields()
                .forEach((key, value) -> entries.put(key, text(key, value, found.nameRange())));
          } else {
            error(
                "Invalid value",
                "\"%s\" must be a block or a map of strings.".formatted(name),
                found.nameRange());
          }
        });
    for (SpecBody block : nested(name)) {
      block.body.attributes().forEach(each -> entries.put(each.name(), block.text(each.name())));
    }
    return entries;
  }

  List<SpecBody> blocks(String name) {
    attribute(name)
        .ifPresent(found ->
            error(
                "Invalid argument",
                "Write \"%s\" as a block, without the equals sign.".formatted(name),
                found.nameRange()));
    return nested(name);
  }

  Optional<SpecBody> block(String name) {
    body.blocks(name).stream()
        .skip(1)
        .forEach(extra ->
            error(
                "Duplicate block",
                "Only one \"%s\" block belongs here.".formatted(name),
                extra.range()));
    return blocks(name).stream().findFirst();
  }

  /** Reports what nobody has asked for, here and in the blocks that were. */
  void refuseTheRest() {
    String choices =
        known.isEmpty() ? "None belongs here." : "Use one of: " + String.join(", ", known) + ".";
    body.attributes().stream()
        .filter(each -> !known.contains(each.name()))
        .forEach(each ->
            error("Unknown argument " + Names.quoted(each.name()), choices, each.nameRange()));
    for (Block block : body.blocks()) {
      if (children.stream().noneMatch(child -> child.body.equals(block.body()))) {
        error("Unknown block " + Names.quoted(block.type()), choices, block.range());
      } else if (!block.labels().isEmpty()) {
        error("Unexpected label", "A %s block has no name.".formatted(block.type()), block.range());
      }
    }
    children.forEach(SpecBody::refuseTheRest);
  }

  private List<SpecBody> nested(String name) {
    List<SpecBody> found =
        body.blocks(name).stream().map(block -> new SpecBody(block.body(), errors)).toList();
    children.addAll(found);
    return found;
  }

  private Optional<Attribute> attribute(String name) {
    known.add(name);
    return body.attributes().stream().filter(each -> each.name().equals(name)).findFirst();
  }

  private String text(String name, Value value, Range at) {
    return switch (value) {
      case Value.Str text -> text.value();
      case Value.Num number -> number.text();
      case Value.Bool bool -> String.valueOf(bool.value());
      default -> {
        error("Invalid value", "\"%s\" must be a string.".formatted(name), at);
        yield "";
      }
    };
  }

  private void error(String summary, String detail, Range at) {
    errors.add(new Diagnostic(summary, detail, at));
  }
}
