package dev.steppe.jobspec.job;

import dev.steppe.jobspec.driver.Drivers;
import dev.steppe.jobspec.schema.BlockType;
import dev.steppe.jobspec.schema.Coercion;
import dev.steppe.jobspec.schema.Declaration;
import dev.steppe.jobspec.schema.Defaults;
import dev.steppe.jobspec.validate.UnsupportedFeatures;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes {@code docs/reference/job-reference.md} from the field declarations. */
final class JobReference {
  /** One place where a block may be written. */
  private record Use(String within, String name, Effect effect, boolean supported) {}

  private final Map<BlockType, List<Use>> uses = new LinkedHashMap<>();

  private JobReference() {}

  static String markdown() {
    var reference = new JobReference();
    reference.collect(BlockType.of(Job.class), new Use("", "job", Effect.REPLACE, true));

    for (String driver : Drivers.names().reversed()) {
      reference.collect(
          Drivers.named(driver).orElseThrow().schema(),
          new Use("task", driver + " config", Effect.REPLACE, true));
    }
    String preface =
        String.format(
            Locale.ROOT,
            TestJobs.resource("job-reference-preface.md"),
            Limits.NAME_LENGTH,
            Limits.SERVICE_NAME_LENGTH,
            Limits.COUNT,
            Limits.REPEATS,
            Limits.BLOCKS,
            Limits.ENTRIES,
            Limits.VALUE_DEPTH,
            Limits.TEXT,
            Limits.PATTERN_LENGTH,
            Limits.ERRORS);
    return preface
        + reference.sections(true)
        + "\n## Blocks that are not supported yet\n\nSteppe reads, validates and compares these, and refuses a job that has one.\n"
        + reference.sections(false);
  }

  private void collect(BlockType type, Use use) {
    uses.computeIfAbsent(type, _ -> new ArrayList<>()).add(use);
    for (Declaration field : type.fields()) {
      if (field.shape().isBlock()) {
        collect(
            field.block(),
            new Use(
                use.name(),
                field.hcl(),
                field.effectWithin(use.effect()),
                use.supported() && field.field().supported()));
      }
    }
  }

  private String sections(boolean supported) {
    return uses.keySet().stream()
        .filter(type -> isSupported(type) == supported && !type.fields().isEmpty())
        .map(this::section)
        .collect(Collectors.joining());
  }

  private boolean isSupported(BlockType type) {
    return uses.get(type).stream().anyMatch(Use::supported);
  }

  /** The block's name, after that of its parent if another block has the same. */
  private String title(BlockType type) {
    Use use = uses.get(type).getFirst();
    boolean first =
        uses.keySet().stream()
            .filter(other -> uses.get(other).getFirst().name().equals(use.name()))
            .findFirst()
            .orElseThrow()
            .equals(type);
    return first ? use.name() : use.within() + " " + use.name();
  }

  private String section(BlockType type) {
    boolean hasJson = !isInConfig(type);
    var text =
        new StringBuilder(
            "\n### "
                + title(type)
                + "\n\n| Field |"
                + (hasJson ? " JSON |" : "")
                + " Type | Default | A change is | Supported | Meaning |\n");
    text.append("|---".repeat(hasJson ? 7 : 6)).append("|\n");
    for (Declaration field : type.accepted()) {
      if (!field.field().ignored() && (field.inHcl() || type.fields().contains(field))) {
        String name = field.field().label() ? "(label)" : field.inHcl() ? code(field.hcl()) : "";
        Stream<String> names =
            hasJson ? Stream.of(name, field.inJson() ? code(field.json()) : "") : Stream.of(name);
        Stream<String> facts =
            Stream.of(
                kind(field),
                defaults(field),
                effects(type, field),
                support(type, field),
                meaning(field));
        text.append(Stream.concat(names, facts).collect(Collectors.joining(" | ", "| ", " |\n")));
      }
    }
    return text.toString();
  }

  private static boolean isInConfig(BlockType type) {
    return Defaults.of(type, JobType.SERVICE)
        .getClass()
        .getPackageName()
        .equals(Drivers.class.getPackageName());
  }

  private String kind(Declaration field) {
    if (!field.choices().isEmpty()) {
      return field.choices().stream().map(JobReference::code).collect(Collectors.joining(", "));
    }
    String collection = field.ordered() ? "list" : "set";
    return switch (field.shape()) {
      case TEXT, CHOICE -> "string";
      case NUMBER -> "number" + bounds(field.field());
      case BOOLEAN -> "bool";
      case DURATION -> "duration";
      case TEXT_LIST -> collection + " of strings";
      case NUMBER_LIST -> collection + " of numbers";
      case TEXT_MAP, FREE_MAP -> "map";
      case MULTI_MAP -> "map of lists";
      case BLOCK -> link("block", field.block());
      case BLOCK_LIST -> link(collection + " of blocks", field.block());
    };
  }

  private String link(String text, BlockType type) {
    return type.fields().isEmpty()
        ? text
        : "[" + text + "](#" + title(type).replace(' ', '-') + ")";
  }

  private static String bounds(Field field) {
    if (field.min() == Long.MIN_VALUE) {
      return "";
    }
    return field.max() == Long.MAX_VALUE
        ? ", " + field.min() + " or more"
        : ", " + field.min() + " to " + field.max();
  }

  private static String defaults(Declaration field) {
    if (field.field().required()) {
      return "required";
    }
    String usual =
        switch (field.defaultValue()) {
          case null -> "";
          case List<?> items -> items.isEmpty() ? "" : code("[\"" + items.getFirst() + "\"]");
          case Map<?, ?> _ -> "";
          case Object value -> value.equals("") ? "" : code(Coercion.spell(value));
        };
    return usual
        + (field.field().inBatch().isEmpty() ? "" : "; batch " + code(field.field().inBatch()));
  }

  private String effects(BlockType type, Declaration field) {
    if (!field.compared() || !type.fields().contains(field)) {
      return "as for what it sets";
    }
    boolean supported = isSupported(type);
    return uses.get(type).stream()
        .filter(use -> use.supported() == supported)
        .map(use -> field.effectWithin(use.effect()))
        .distinct()
        .sorted()
        .map(Effect::description)
        .collect(Collectors.joining(", or "));
  }

  private String support(BlockType type, Declaration field) {
    if (!isSupported(type)
        || !field.field().supported()
        || (field.shape().isBlock() && !isSupported(field.block()))) {
      return "no";
    }
    List<String> values = UnsupportedFeatures.supportedValues(field);
    return values.isEmpty()
        ? "yes"
        : "only " + values.stream().map(JobReference::code).collect(Collectors.joining(", "));
  }

  private static String meaning(Declaration field) {
    Field declared = field.field();
    return declared.doc()
        + (declared.deprecated().isEmpty() ? "" : " It " + declared.deprecated() + ".")
        + (declared.secret() == Field.Secret.ALWAYS ? " Masked." : "");
  }

  private static String code(String text) {
    return "`" + text + "`";
  }
}
