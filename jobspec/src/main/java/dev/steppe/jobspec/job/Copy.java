package dev.steppe.jobspec.job;

import java.io.Serializable;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Copies a record with one field changed: {@code Copy.with(group, TaskGroup::count, 3)}. */
public final class Copy {

  /** A method reference to a record's accessor. A lambda will not do: it names no component. */
  @FunctionalInterface
  public interface Accessor<R, V extends @Nullable Object> extends Serializable {
    V get(R record);
  }

  private record Recipe(Constructor<?> constructor, List<Method> accessors, int changed) {}

  // Each method reference in the source has a class of its own, so this stays small.
  private static final Map<Class<?>, Recipe> RECIPES = new ConcurrentHashMap<>();

  private Copy() {}

  /** A copy of {@code original} in which {@code field} is {@code value}. */
  public static <R extends Record, V extends @Nullable Object> R with(
      R original, Accessor<R, V> field, V value) {
    Recipe recipe =
        RECIPES.computeIfAbsent(field.getClass(), _ -> recipe(original.getClass(), field));
    try {
      @Nullable Object[] values = new Object[recipe.accessors().size()];
      for (int i = 0; i < values.length; i++) {
        values[i] = i == recipe.changed() ? value : recipe.accessors().get(i).invoke(original);
      }
      @SuppressWarnings("unchecked") // The constructor is that of the original's own class.
      R copy = (R) recipe.constructor().newInstance(values);
      return copy;
    } catch (InvocationTargetException e) {
      throw new IllegalArgumentException("The record refused the value", e.getCause());
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot copy a " + original.getClass().getName(), e);
    }
  }

  /** An unmodifiable copy that, unlike {@link Map#copyOf}, keeps the order of the entries. */
  public static <V> Map<String, V> ordered(Map<String, V> map) {
    return map.isEmpty() ? Map.of() : Collections.unmodifiableMap(new LinkedHashMap<>(map));
  }

  /**
   * An unmodifiable copy in order of key, so that whatever is made from it is the same each time.
   */
  public static <V> Map<String, V> sorted(Map<String, V> map) {
    return map.isEmpty() ? Collections.emptyMap() : Collections.unmodifiableMap(new TreeMap<>(map));
  }

  private static Recipe recipe(Class<?> type, Accessor<?, ?> field) {
    try {
      Method describe = field.getClass().getDeclaredMethod("writeReplace");
      describe.setAccessible(true);
      String name = ((SerializedLambda) describe.invoke(field)).getImplMethodName();
      List<RecordComponent> components = Arrays.asList(type.getRecordComponents());
      int changed = components.stream().map(RecordComponent::getName).toList().indexOf(name);
      if (changed < 0) {
        throw new IllegalArgumentException(name + " is not a component of " + type.getName());
      }
      return new Recipe(
          type.getDeclaredConstructor(
              components.stream().map(RecordComponent::getType).toArray(Class<?>[]::new)),
          components.stream().map(RecordComponent::getAccessor).toList(),
          changed);
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException("Pass a method reference to a record component", e);
    }
  }
}
