package dev.steppe.jobspec.diff;

import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.schema.BlockType;
import dev.steppe.jobspec.schema.Coercion;
import dev.steppe.jobspec.schema.Declaration;
import dev.steppe.jobspec.schema.Paths;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Masks credentials: fields declared secret, entries of maps whose names suggest one, and those
 * inside any value.
 */
public final class SecretMasking {
  /** What stands in for a secret. */
  public static final String MASK = "(sensitive)";

  /** What stands in for a secret that is not what it was. */
  public static final String CHANGED = "(sensitive, changed)";

  private static final List<String> FRAGMENTS =
      List.of(
          "password",
          "passwd",
          "passphrase",
          "secret",
          "token",
          "credential",
          "apikey",
          "accesskey",
          "privatekey",
          "authorization",
          "cookie",
          "requirepass");
  private static final Set<String> WORDS =
      Set.of(
          "key", "keys", "pass", "pw", "pwd", "psk", "auth", "creds", "dsn", "salt", "jwt",
          "bearer", "sshkey");

  /** Every name that suggests a secret has one of these in it. */
  static final List<String> TELLING = Stream.concat(WORDS.stream(), FRAGMENTS.stream()).toList();

  private static final Pattern WORD_BREAK = Pattern.compile("\\P{L}|(?<=\\p{Ll})(?=\\p{Lu})");

  private SecretMasking() {}

  /** A copy to show, in which every secret is {@link #MASK}. It must never be run or stored. */
  public static Job mask(Job job) {
    return (Job) masked(job, "", (_, _) -> MASK);
  }

  /** As {@link #mask(Job)}, but a secret that {@code before} did not have is {@link #CHANGED}. */
  public static Job mask(Job job, Job before) {

    var old = new HashSet<List<String>>();
    masked(
        before,
        "",
        (path, value) -> {
          old.add(List.of(path, value));
          return MASK;
        });
    return (Job)
        masked(job, "", (path, value) -> old.contains(List.of(path, value)) ? MASK : CHANGED);
  }

  /** Whether the name of a variable, header or flag suggests that its value is a credential. */
  public static boolean suggestsSecret(String name) {
    List<String> words =
        WORD_BREAK.splitAsStream(name).map(word -> word.toLowerCase(Locale.ROOT)).toList();
    return words.stream().anyMatch(WORDS::contains)
        || FRAGMENTS.stream().anyMatch(String.join("", words)::contains);
  }

  /** One of a field's values as a diff may show it. */
  static String shown(
      Declaration field, FlatValues.Key key, String value, Map<FlatValues.Key, String> flat) {
    List<Object> steps = key.steps();
    String previous =
        !steps.isEmpty() && steps.getLast() instanceof Integer index
            ? flat.get(new FlatValues.Key(steps.subList(0, steps.size() - 1)).then(index - 1))
            : null;
    return isSecret(field, key) || isSecretFlag(previous) ? MASK : scrub(value);
  }

  /** The text without any secret that stands inside it. */
  public static String scrub(String text) {
    return InlineSecrets.replace(text, _ -> MASK);
  }

  private static boolean isSecretFlag(@Nullable Object argument) {
    return argument instanceof String flag
        && flag.startsWith("-")
        && flag.chars().noneMatch(c -> c == '=' || c == ' ')
        && suggestsSecret(flag);
  }

  private static boolean isSecret(Declaration field, FlatValues.Key key) {
    return switch (field.field().secret()) {
      case NEVER -> false;
      case ALWAYS -> true;
      case BY_NAME ->
          key.steps().stream()
              .anyMatch(step ->
                  step instanceof String name
                      && suggestsSecret(name)
                      && !name.equals("auth_soft_fail"));
    };
  }

  private static Record masked(Record block, String path, BiFunction<String, String, String> mask) {
    return BlockType.of(block)
        .create(field -> {
          Object value = field.get(block);
          if (value == null) {
            return null;
          }
          String own = Paths.field(path, field);
          return switch (field.shape()) {
            case BLOCK -> masked((Record) value, own, mask);
            case BLOCK_LIST ->
                field.blocks(block).stream()
                    .map(child -> masked(child, Paths.block(path, field, child), mask))
                    .toList();
            case NUMBER, NUMBER_LIST, BOOLEAN, DURATION, CHOICE -> value;
            default -> new Masker(field, own, mask).value(value, FlatValues.Key.ROOT, false);
          };
        });
  }

  /** Masks one field's value. {@code mask} is given each secret's place and text. */
  private record Masker(Declaration field, String path, BiFunction<String, String, String> mask) {
    Object value(Object value, FlatValues.Key key, boolean followsFlag) {
      return switch (value) {
        case Map<?, ?> entries -> {
          var copy = new LinkedHashMap<String, Object>();
          entries.forEach((name, entry) ->
              copy.put(String.valueOf(name), value(entry, key.then(String.valueOf(name)), false)));
          yield copy;
        }
        case List<?> items ->
            IntStream.range(0, items.size())
                .mapToObj(i ->
                    value(
                        items.get(i),
                        key.then(i),
                        i > 0 && !FlatValues.isSet(field) && isSecretFlag(items.get(i - 1))))
                .toList();
        default -> scalar(value, key, followsFlag);
      };
    }

    private Object scalar(Object value, FlatValues.Key key, boolean followsFlag) {
      String text = Coercion.spell(value);
      if (!text.isEmpty() && (followsFlag || isSecret(field, key))) {
        return mask.apply(path + key.steps(), text);
      }
      String scrubbed =
          InlineSecrets.replace(text, secret -> mask.apply(path + key.steps(), secret));
      return scrubbed.equals(text) ? value : scrubbed;
    }
  }
}
