package dev.steppe.jobspec.schema;

import dev.steppe.jobspec.job.Field;
import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One record of the job model and its declarations. Each is resolved once, on first use. */
public final class BlockType {
  private static final ClassValue<BlockType> RESOLVED =
      new ClassValue<>() {
        @Override
        protected BlockType computeValue(Class<?> type) {
          return new BlockType(type.asSubclass(Record.class));
        }
      };

  private final Class<? extends Record> type;
  private final Constructor<? extends Record> constructor;
  private final List<Declaration> fields;
  private final List<Declaration> accepted;
  private final List<Declaration> identity;
  private final List<Declaration> blockFields;

  private final Map<String, Declaration> byName = new HashMap<>();
  private final Map<String, Declaration> byHcl = new HashMap<>();
  private final Map<String, Declaration> byJson = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  private BlockType(Class<? extends Record> type) {
    this.type = type;
    RecordComponent[] components = type.getRecordComponents();
    fields = declarations(components);
    identity = fields.stream().filter(declared -> declared.field().identity()).toList();
    blockFields = fields.stream().filter(declared -> declared.shape().isBlock()).toList();

    var all = new ArrayList<>(fields);
    for (Class<?> nested : type.getDeclaredClasses()) {
      if (nested.getSimpleName().equals("Extras")) {
        all.addAll(declarations(nested.getRecordComponents()));
      }
    }
    accepted = List.copyOf(all);
    for (Declaration declared : accepted) {
      byName.put(declared.name(), declared);
      byHcl.put(declared.hcl(), declared);
      byJson.put(declared.json(), declared);
      byJson.put(declared.field().jsonAlias(), declared);
    }
    byHcl.remove(Field.NONE);
    byJson.remove(Field.NONE);
    byJson.remove("");
    try {
      constructor =
          type.getDeclaredConstructor(
              Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException(type + " has no canonical constructor", e);
    }
  }

  public static BlockType of(Class<? extends Record> type) {
    return RESOLVED.get(type);
  }

  public static BlockType of(Record block) {
    return RESOLVED.get(block.getClass());
  }

  /** The record's simple name. */
  public String name() {
    return type.getSimpleName();
  }

  public boolean is(Class<? extends Record> other) {
    return type == other;
  }

  /** The record's components, in order. */
  public List<Declaration> fields() {
    return fields;
  }

  /** The components that hold a block or a list of blocks. */
  public List<Declaration> blockFields() {
    return blockFields;
  }

  /** The components, then the extras. */
  public List<Declaration> accepted() {
    return accepted;
  }

  /** The fields that tell one such block from its siblings. */
  public List<Declaration> identity() {
    return identity;
  }

  public Optional<Declaration> label() {
    return !fields.isEmpty() && fields.getFirst().field().label()
        ? Optional.of(fields.getFirst())
        : Optional.empty();
  }

  /** The component or extra of that name, which must exist. */
  public Declaration named(String name) {
    return Objects.requireNonNull(byName.get(name), name);
  }

  /** The component of that name, which is not an extra. */
  public @Nullable Declaration component(String name) {
    Declaration found = byName.get(name);
    return found != null && fields.contains(found) ? found : null;
  }

  public @Nullable Declaration inHcl(String name) {
    return byHcl.get(name);
  }

  /** As in Nomad, the case of a JSON name does not matter. */
  public @Nullable Declaration inJson(String name) {
    return byJson.get(name);
  }

  /** A record whose components have the given plain values. */
  public Record create(Function<Declaration, @Nullable Object> values) {
    @Nullable Object[] components = new Object[fields.size()];
    for (int i = 0; i < components.length; i++) {
      components[i] = fields.get(i).toComponent(values.apply(fields.get(i)));
    }
    try {
      return constructor.newInstance(components);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot make a " + name(), e);
    }
  }

  @Override
  public String toString() {
    return name();
  }

  private static List<Declaration> declarations(RecordComponent[] components) {
    return Arrays.stream(components).map(Declaration::new).toList();
  }
}
