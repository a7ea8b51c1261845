package dev.steppe.api.platform.web;

import dev.steppe.api.platform.error.Refusal;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.springframework.http.ResponseEntity;

/**
 * The parameters of a read that lists things. A controller method receives one by declaring it.
 *
 * @param perPage the most items to return, or 0 for all
 * @param from the cursor of the first item to return, or empty to start at the beginning
 */
public record ListQuery(
    ReadQuery read, String prefix, String filter, long perPage, String from, boolean reverse) {
  private static final Pattern AND = Pattern.compile(" and ");
  private static final Pattern SPACES = Pattern.compile("\\s+");

  static ListQuery from(Parameters parameters) {
    return new ListQuery(
        ReadQuery.from(parameters),
        parameters.text("prefix"),
        SPACES.matcher(parameters.text("filter").strip()).replaceAll(" "),
        parameters.count("per_page"),
        cursorOf(parameters.text("next_token")),
        parameters.flag("reverse"));
  }

  /** Answers with the page asked for, of a list that takes no {@code filter}. */
  public <T> ResponseEntity<List<T>> page(long index, List<T> items, Function<T, String> cursor) {
    return page(index, items, cursor, Map.of());
  }

  /**
   * Answers with the page asked for.
   *
   * @param cursor gives each item a unique text, by which the list is ordered
   * @param clauses the conditions that {@code filter} may join with {@code and}
   */
  public <T> ResponseEntity<List<T>> page(
      long index, List<T> items, Function<T, String> cursor, Map<String, Predicate<T>> clauses) {
    Comparator<String> order = reverse ? Comparator.reverseOrder() : Comparator.naturalOrder();
    var byCursor = new TreeMap<String, T>(order);
    items.stream()
        .filter(condition(clauses))
        .forEach(item -> byCursor.put(cursor.apply(item), item));
    List<T> rest = List.copyOf((from.isEmpty() ? byCursor : byCursor.tailMap(from)).values());
    if (perPage == 0 || rest.size() <= perPage) {
      return Responses.at(index, rest);
    }
    return Responses.indexed(index)
        .header(Responses.NEXT_TOKEN, tokenOf(cursor.apply(rest.get((int) perPage))))
        .body(rest.subList(0, (int) perPage));
  }

  /** A cursor that orders things by when they were made. */
  public static String creationOrder(long createIndex, Object id) {
    return "%020d.%s".formatted(createIndex, id);
  }

  private <T> Predicate<T> condition(Map<String, Predicate<T>> clauses) {
    Predicate<T> all = _ -> true;
    if (filter.isEmpty()) {
      return all;
    }
    for (String text : AND.splitAsStream(filter).distinct().toList()) {
      Predicate<T> clause = clauses.get(text);
      if (clause == null) {
        String known =
            clauses.isEmpty() ? "none" : String.join("; ", new TreeSet<>(clauses.keySet()));
        throw Refusal.invalid(
            "The filter expression `%s` is not supported. This route supports: %s."
                .formatted(text, known));
      }
      all = all.and(clause);
    }
    return all;
  }

  // A cursor may hold a job's ID, which a header could not carry as it is.
  private static String tokenOf(String cursor) {
    return Base64.getUrlEncoder()
        .withoutPadding()
        .encodeToString(cursor.getBytes(StandardCharsets.UTF_8));
  }

  private static String cursorOf(String token) {
    try {
      return new String(Base64.getUrlDecoder().decode(token), StandardCharsets.UTF_8);
    } catch (IllegalArgumentException _) {
      throw Refusal.invalid(
          "Invalid next_token: pass the value of " + Responses.NEXT_TOKEN + " unchanged.");
    }
  }
}
