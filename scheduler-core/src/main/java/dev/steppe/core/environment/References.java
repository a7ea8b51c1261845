package dev.steppe.core.environment;

import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.schema.BlockType;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the <code>${...}</code> references in a job's blocks. */
public final class References {
  private static final Pattern OF_NODE = Pattern.compile("(attr|meta|node)\\..*");

  /**
   * Steppe alone sets these, so one that names nothing is a mistake, and not meant for a shell or a
   * proxy.
   */
  private static final Pattern OF_ALLOCATION =
      Pattern.compile("NOMAD_(META|(HOST_|UPSTREAM_)?(PORT|IP|ADDR))_.*");

  /** A template's text is taken as written. */
  private static final Set<String> LITERAL = Set.of("Template.data");

  /** The node fills these in by itself, as it runs a script check. */
  private static final Set<String> ON_NODE = Set.of("Check.command", "Check.args");

  private References() {}

  /** The names that a task's services need from its environment. */
  public static SortedSet<String> inServicesOf(Task task) {
    return in(task.services(), ON_NODE);
  }

  /** Those of the names in a block, list or map that can only be meant for Steppe. */
  public static List<String> reservedIn(Object value) {
    return in(value, LITERAL).stream()
        .filter(name -> isOfNode(name) || OF_ALLOCATION.matcher(name).matches())
        .toList();
  }

  public static boolean isOfNode(String name) {
    return OF_NODE.matcher(name).matches();
  }

  private static SortedSet<String> in(Object value, Set<String> except) {
    SortedSet<String> names = new TreeSet<>();
    collect(value, except, names);
    return names;
  }

  private static void collect(@Nullable Object value, Set<String> except, Set<String> names) {
    switch (value) {
      case String text -> names.addAll(Interpolation.names(text));
      case Collection<?> items -> items.forEach(item -> collect(item, except, names));
      case Map<?, ?> entries -> collect(List.of(entries.keySet(), entries.values()), except, names);
      case Record block ->
          BlockType.of(block).fields().stream()
              .filter(field -> !except.contains(field.toString()))
              .forEach(field -> collect(field.get(block), except, names));
      case null, default -> {}
    }
  }
}
