package dev.steppe.jobspec.schema;

import dev.steppe.jobspec.job.Effect;
import dev.steppe.jobspec.job.Field;
import dev.steppe.jobspec.job.JobType;
import dev.steppe.jobspec.text.Durations;
import dev.steppe.jobspec.text.Names;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One component's {@link Field}, with its names, shape and default worked out.
 *
 * <p>Generic code handles values in their plain form: a number is a {@code Long}, and an enum
 * constant is its name in lower case. Everything else is as the record holds it.
 */
public final class Declaration {
  private final Field field;
  private final Method accessor;
  private final String name;
  private final String hcl;
  private final String json;
  private final Shape shape;
  private final Class<?> element;
  private final boolean nullable;
  private final @Nullable Object defaultValue;

  private final List<String> choices;
  private final @Nullable Object zero;

  Declaration(RecordComponent component) {
    Field declared = component.getAnnotation(Field.class);
    if (declared == null) {
      throw new IllegalStateException(
          component.getDeclaringRecord().getName() + "." + component.getName() + " has no @Field");
    }
    field = declared;
    accessor = component.getAccessor();
    accessor.setAccessible(true);
    name = component.getName();
    hcl = field.hcl().isEmpty() ? snakeCase(name) : field.hcl();
    json =
        field.json().isEmpty()
            ? Character.toUpperCase(name.charAt(0)) + name.substring(1)
            : field.json();
    element = elementOf(component.getGenericType());
    shape = shapeOf(component, element);
    nullable =
        !element.isPrimitive() && component.getAnnotatedType().isAnnotationPresent(Nullable.class);

    choices =
        shape == Shape.CHOICE
            ? Arrays.stream(element.getEnumConstants()).map(Declaration::spell).toList()
            : List.of(field.oneOf());
    zero = nullable ? null : zero(shape);
    String spelt = field.byDefault().isEmpty() ? field.implied() : field.byDefault();
    defaultValue = !spelt.isEmpty() ? parse(shape, spelt) : zero;
  }

  /** The annotation itself. */
  public Field field() {
    return field;
  }

  /** The record component's name. */
  public String name() {
    return name;
  }

  /** The name in HCL, or {@link Field#NONE}. */
  public String hcl() {
    return hcl;
  }

  /** The name in Nomad's JSON, or {@link Field#NONE}. */
  public String json() {
    return json;
  }

  public boolean inHcl() {
    return !hcl.equals(Field.NONE);
  }

  public boolean inJson() {
    return !json.equals(Field.NONE);
  }

  /** What paths and messages call the field. */
  public String displayName() {
    return inHcl() ? hcl : snakeCase(name);
  }

  public Shape shape() {
    return shape;
  }

  public boolean nullable() {
    return nullable;
  }

  public boolean compared() {
    return field.compared();
  }

  public boolean ordered() {
    return field.ordered();
  }

  /** The type of the block, or of each block in the list. */
  public BlockType block() {
    return BlockType.of(element.asSubclass(Record.class));
  }

  /** The field of each block that HCL writes as a label here. Only repeated blocks have one. */
  public Optional<Declaration> label() {
    return shape == Shape.BLOCK_LIST ? block().label() : Optional.empty();
  }

  /** What a change does, given the effect of the enclosing block. */
  public Effect effectWithin(Effect enclosing) {
    return field.effect().length == 0 ? enclosing : field.effect()[0];
  }

  /** The valid values, if they are a closed set. */
  public List<String> choices() {
    return choices;
  }

  /** The end of a sentence that sets the valid values against the one given. */
  public String mustBeOneOf(String given) {
    return "must be one of "
        + String.join(", ", choices())
        + (given.isEmpty()
            ? "."
            : ", not " + Paths.quote(given) + "." + Names.didYouMean(given, choices()));
  }

  /** The plain value of a field that is left out; null for a single block and a nullable field. */
  public @Nullable Object defaultValue() {
    return defaultValue;
  }

  /** As {@link #defaultValue()}, in a job of that type. */
  public @Nullable Object defaultValue(JobType type) {
    return type.runsToCompletion() && !field.inBatch().isEmpty()
        ? parse(shape, field.inBatch())
        : defaultValue;
  }

  /** Whether a plain value is nothing, zero, false or empty. */
  public boolean isZero(@Nullable Object value) {
    return value == null || value.equals(zero);
  }

  /** The field's plain value in {@code block}. */
  public @Nullable Object get(Record block) {
    Object value;
    try {
      value = accessor.invoke(block);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot read " + accessor, e);
    }
    return switch (shape) {
      case NUMBER -> value == null ? null : (Object) ((Number) value).longValue();
      case NUMBER_LIST -> ((List<?>) value).stream().map(n -> ((Number) n).longValue()).toList();
      case CHOICE -> value == null ? null : spell(value);
      default -> value;
    };
  }

  /** As {@link #get}, with a value that means the same as none replaced by none. */
  public @Nullable Object meaning(Record block) {
    Object value = get(block);
    return !field.sameAsUnset().isEmpty() && field.sameAsUnset().equals(value) ? "" : value;
  }

  /** The blocks that this block or list field holds in {@code parent}. */
  @SuppressWarnings("unchecked") // Only a list of records has this shape.
  public List<Record> blocks(Record parent) {
    return switch (get(parent)) {
      case null -> List.of();
      case List<?> list -> (List<Record>) list;
      case Object single -> List.of((Record) single);
    };
  }

  /** Whether a number fits in the component. */
  boolean holds(long number) {
    return element == long.class || element == Long.class || number == (int) number;
  }

  /** A plain value as the record's constructor takes it. */
  @Nullable Object toComponent(@Nullable Object plain) {
    if (plain == null || (shape == Shape.CHOICE && nullable && plain.equals(""))) {
      return null;
    }
    return switch (shape) {
      case NUMBER ->
          element == long.class || element == Long.class
              ? plain
              : (Object) ((Long) plain).intValue();
      case NUMBER_LIST -> ((List<?>) plain).stream().map(n -> ((Long) n).intValue()).toList();
      // A choice with no default starts as the first constant; reading has reported the gap.
      case CHOICE -> element.getEnumConstants()[Math.max(0, choices().indexOf(plain))];
      default -> plain;
    };
  }

  @Override
  public String toString() {
    return accessor.getDeclaringClass().getSimpleName() + "." + name;
  }

  private static String spell(Object constant) {
    return ((Enum<?>) constant).name().toLowerCase(Locale.ROOT);
  }

  private static Object parse(Shape shape, String spelt) {
    return switch (shape) {
      case NUMBER -> Long.valueOf(spelt);
      case BOOLEAN -> Boolean.valueOf(spelt);
      case DURATION -> Durations.parse(spelt).orElseThrow();
      case TEXT_LIST -> List.of(spelt);
      default -> spelt;
    };
  }

  private static @Nullable Object zero(Shape shape) {
    return switch (shape) {
      case TEXT, CHOICE -> "";
      case NUMBER -> 0L;
      case BOOLEAN -> false;
      case DURATION -> Duration.ZERO;
      case TEXT_LIST, NUMBER_LIST, BLOCK_LIST -> List.of();
      case TEXT_MAP, MULTI_MAP, FREE_MAP -> Map.of();
      case BLOCK -> null;
    };
  }

  /** The type itself, or that of a collection's values. */
  private static Class<?> elementOf(Type type) {
    if (type instanceof ParameterizedType collection) {
      Type[] arguments = collection.getActualTypeArguments();
      return arguments[arguments.length - 1] instanceof Class<?> values ? values : List.class;
    }
    return (Class<?>) type;
  }

  private static Shape shapeOf(RecordComponent component, Class<?> element) {
    if (component.getType() == List.class) {
      return element.isRecord()
          ? Shape.BLOCK_LIST
          : element == String.class ? Shape.TEXT_LIST : Shape.NUMBER_LIST;
    }
    if (component.getType() == Map.class) {
      return element == String.class
          ? Shape.TEXT_MAP
          : element == List.class ? Shape.MULTI_MAP : Shape.FREE_MAP;
    }
    if (element.isRecord() || element.isEnum()) {
      return element.isRecord() ? Shape.BLOCK : Shape.CHOICE;
    }
    return switch (element.getSimpleName()) {
      case "String" -> Shape.TEXT;
      case "Duration" -> Shape.DURATION;
      case "boolean", "Boolean" -> Shape.BOOLEAN;
      case "int", "Integer", "long", "Long" -> Shape.NUMBER;
      default -> throw new IllegalStateException("A job field cannot be a " + component);
    };
  }

  private static String snakeCase(String camel) {
    return camel.replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT);
  }
}
