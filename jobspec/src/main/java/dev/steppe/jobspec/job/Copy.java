package dev.steppe.jobspec.job;

import java.io.Serializable;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Constructor;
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

  // Each method reference in the source has a class of its own, so this stays small.
  private static final Map<Class<?>, MethodHandle> COPIERS = new ConcurrentHashMap<>();

  private Copy() {}

  /** A copy of {@code original} in which {@code field} is {@code value}. */
  public static <R extends Record, V extends @Nullable Object> R with(
      R original, Accessor<R, V> field, V value) {
    MethodHandle copier =
        COPIERS.computeIfAbsent(field.getClass(), _ -> copier(original.getClass(), field));
    try {
      @SuppressWarnings("unchecked") // The constructor is that of the original's own class.
      R copy = (R) (Record) copier.invokeExact((Record) original, (Object) value);
      return copy;
    } catch (Error e) {
      throw e;
    } catch (Throwable e) {
      throw new IllegalArgumentException("The record refused the value", e);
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

  /**
   * The constructor, given the original and the one new value. Reflection took a ninth of a plan.
   */
  private static MethodHandle copier(Class<?> type, Accessor<?, ?> field) {
    try {
      Method describe = field.getClass().getDeclaredMethod("writeReplace");
      describe.setAccessible(true);
      String name = ((SerializedLambda) describe.invoke(field)).getImplMethodName();
      List<RecordComponent> components = Arrays.asList(type.getRecordComponents());
      int changed = components.stream().map(RecordComponent::getName).toList().indexOf(name);
      if (changed < 0) {
        throw new IllegalArgumentException(name + " is not a component of " + type.getName());
      }
      Constructor<?> constructor =
          type.getDeclaredConstructor(
              components.stream().map(RecordComponent::getType).toArray(Class<?>[]::new));
      MethodHandle[] sources = new MethodHandle[components.size()];
      int[] arguments = new int[sources.length];
      for (int i = 0; i < sources.length; i++) {
        RecordComponent component = components.get(i);
        arguments[i] = i == changed ? 1 : 0;
        sources[i] =
            i == changed
                ? MethodHandles.identity(component.getType())
                : MethodHandles.lookup().unreflect(component.getAccessor());
      }
      return MethodHandles.permuteArguments(
              MethodHandles.filterArguments(
                  MethodHandles.lookup().unreflectConstructor(constructor), 0, sources),
              MethodType.methodType(type, type, components.get(changed).getType()),
              arguments)
          .asType(MethodType.methodType(Record.class, Record.class, Object.class));
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException("Pass a method reference to a record component", e);
    }
  }
}
