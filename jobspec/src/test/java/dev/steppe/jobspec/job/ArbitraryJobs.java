package dev.steppe.jobspec.job;

import dev.steppe.jobspec.read.JobReader;
import dev.steppe.jobspec.render.JobJson;
import dev.steppe.jobspec.schema.BlockType;
import dev.steppe.jobspec.schema.Declaration;
import dev.steppe.jobspec.schema.Defaults;
import dev.steppe.jobspec.schema.Shape;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes jobs from the field declarations alone, so that a new field is tested with no more work.
 */
final class ArbitraryJobs {
  private static final List<String> AWKWARD =
      List.of(
          "",
          "a b",
          "q\"uote",
          "back\\slash",
          "${NOMAD_X}",
          "$${NOMAD_X}",
          "${attr.a.b-c}\n",
          "${meta.3d}",
          "${var.x}",
          "$${x}",
          "%{if}",
          "line\nbreak",
          "  two\n  lines\n",
          "\ttab",
          "naïve 日本 🐎",
          "1",
          "true",
          "null",
          "a=b",
          "[0]",
          "#x",
          "EOF\n");
  private static final List<String> KEYS =
      List.of("a", "b", "dotted.key", "with space", "dynamic", "for", "0", "é");

  /** Null for the one job that has every block once and no field at its default. */
  private final @Nullable Random random;

  private int serial;

  private ArbitraryJobs(@Nullable Random random) {
    this.random = random;
  }

  /** A job as reading would give it. It is not valid. */
  static Job random(long seed) {
    return JobReader.read(
        JobJson.toNomad((Job) new ArbitraryJobs(new Random(seed)).block(BlockType.of(Job.class))));
  }

  /** A job with every block once, and every field that HCL can write set. It is not valid. */
  static Job full() {
    return JobReader.read(
        JobJson.toNomad((Job) new ArbitraryJobs(null).block(BlockType.of(Job.class))));
  }

  /** The same job with every set, and every map, in another order. */
  static Record shuffled(Record block, Random random) {
    return BlockType.of(block)
        .create(field -> {
          Object value =
              field.shape() == Shape.BLOCK_LIST
                  ? field.blocks(block).stream().map(child -> shuffled(child, random)).toList()
                  : field.get(block);
          return switch (value) {
            case Record child -> shuffled(child, random);
            case List<?> items when !field.ordered() -> inAnyOrder(items, random);
            case Map<?, ?> entries -> {
              var copy = new LinkedHashMap<Object, Object>();
              inAnyOrder(entries.keySet(), random).forEach(key -> copy.put(key, entries.get(key)));
              yield copy;
            }
            case null, default -> value;
          };
        });
  }

  private static List<Object> inAnyOrder(Collection<?> items, Random random) {
    var copy = new ArrayList<Object>(items);
    Collections.shuffle(copy, random);
    return copy;
  }

  private Record block(BlockType type) {
    return type.create(field -> isLeftOut(field) ? absent(field) : value(type, field));
  }

  private boolean isLeftOut(Declaration field) {
    if (field.field().label() || field.field().required() || field.name().equals("tasks")) {
      return false;
    }
    return !field.inHcl() || (random != null && random.nextInt(5) < 2);
  }

  private static Object absent(Declaration field) {
    return field.shape() == Shape.BLOCK && !field.nullable()
        ? Defaults.of(field.block(), JobType.SERVICE)
        : field.defaultValue();
  }

  private Object value(BlockType owner, Declaration field) {
    return switch (field.shape()) {
      case TEXT -> text(owner, field);
      case CHOICE -> choice(field);
      case NUMBER -> 2L + pick(7);
      case BOOLEAN -> random == null ? !field.defaultValue().equals(true) : random.nextBoolean();
      case DURATION ->
          random == null
              ? Duration.ofSeconds(77)
              : Duration.ofNanos(random.nextLong(1L << (1 + pick(50))));
      case TEXT_LIST -> several(this::text);
      case NUMBER_LIST -> several(() -> 1L + pick(100));
      case TEXT_MAP -> entries(this::text);
      case MULTI_MAP -> entries(() -> several(this::text));
      case FREE_MAP -> entries(() -> free(2));
      case BLOCK -> child(field);
      case BLOCK_LIST -> several(() -> child(field));
    };
  }

  // A scaling block's type follows from where it is.
  private Record child(Declaration field) {
    Record child = block(field.block());
    return child instanceof Scaling scaling
        ? Copy.with(
            scaling, Scaling::type, field.shape() == Shape.BLOCK ? "horizontal" : "vertical_cpu")
        : child;
  }

  private String text(BlockType owner, Declaration field) {
    if (!field.choices().isEmpty()) {
      return choice(field);
    }
    if (field.field().label() || (owner.is(Job.class) && field.name().equals("name"))) {
      return random == null ? field.name() : "n" + serial++;
    }
    return random == null ? field.name() + "-text" : text();
  }

  private String text() {
    return random == null ? "text" : AWKWARD.get(pick(AWKWARD.size()));
  }

  private String choice(Declaration field) {
    List<String> choices = field.choices();
    return random == null
        ? choices.stream()
            .filter(choice -> !choice.equals(field.defaultValue()))
            .findFirst()
            .orElseThrow()
        : choices.get(pick(choices.size()));
  }

  private Object free(int depth) {
    return switch (pick(depth == 0 ? 4 : 6)) {
      case 0 -> text();
      case 1 -> (long) pick(1000);
      case 2 -> pick(2) == 0;
      case 3 -> new BigDecimal("0.25");
      case 4 -> several(() -> free(depth - 1));
      default -> entries(() -> free(depth - 1));
    };
  }

  private List<Object> several(Supplier<Object> item) {
    return Stream.generate(item).limit(1 + pick(2)).toList();
  }

  private Map<String, Object> entries(Supplier<Object> value) {
    var entries = new LinkedHashMap<String, Object>();
    several(value).forEach(entry -> entries.put(KEYS.get(pick(KEYS.size())), entry));
    return entries;
  }

  private int pick(int bound) {
    return random == null ? 0 : random.nextInt(bound);
  }
}
