package dev.steppe.api.platform.web;

import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.overload.ActiveRequest;
import dev.steppe.core.filter.FilterException;
import dev.steppe.core.filter.FilterExpression;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** A list's {@code filter}. Test only what the caller may read: even an error tells something. */
public final class ListFilter {
  static final ListFilter NONE = new ListFilter("");

  private final FilterExpression expression;
  private final List<List<String>> selectors;
  private final Set<String> fields;

  ListFilter(String text) {
    expression = refusing(() -> FilterExpression.parse(text));
    selectors = expression.selectors();
    fields = selectors.stream().map(List::getFirst).collect(Collectors.toSet());
  }

  /** Whether none was given. */
  public boolean isEmpty() {
    return selectors.isEmpty();
  }

  /** The paths that it reads. It is shown no other field of an item. */
  public List<List<String>> selectors() {
    return selectors;
  }

  /** Tests an item, which is a shape of the API. */
  public boolean matches(Object item) {
    if (isEmpty()) {
      return true;
    }
    ActiveRequest.checkpoint();
    return refusing(() -> expression.holdsFor(FilterData.fields(item, fields::contains)));
  }

  private static <T> T refusing(Supplier<T> step) {
    try {
      return step.get();
    } catch (FilterException e) {
      throw Refusal.invalid("Invalid filter: %s.".formatted(e.getMessage()));
    }
  }
}
