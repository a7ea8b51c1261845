package dev.steppe.api.platform.web;

import dev.steppe.api.platform.db.CreationOrder;
import dev.steppe.api.platform.error.Refusal;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.springframework.http.ResponseEntity;

/**
 * The parameters of a read that lists things. A controller method receives one by declaring it.
 *
 * @param perPage the most items to return, or 0 for all
 * @param from the cursor of the first item to return, or empty to start at the beginning
 */
public record ListQuery(
    ReadQuery read, String prefix, ListFilter filter, long perPage, String from, boolean reverse) {
  private static final int LONGEST_PAGE = 1_000;

  static ListQuery from(Parameters parameters) {
    return new ListQuery(
        ReadQuery.from(parameters),
        parameters.text("prefix"),
        new ListFilter(parameters.text("filter")),
        parameters.count("per_page"),
        cursorOf(parameters.text("next_token")),
        parameters.flag("reverse"));
  }

  /** For a route that applies the filter itself, to more of each item than its list shows. */
  public ListQuery withoutFilter() {
    return new ListQuery(read, prefix, ListFilter.NONE, perPage, from, reverse);
  }

  /**
   * Answers with the page asked for, of a list that is small enough to hold.
   *
   * @param cursor gives each item a unique text, by which the list is ordered
   */
  public <T> ResponseEntity<List<T>> page(long index, List<T> items, Function<T, String> cursor) {

    Comparator<String> order = reverse ? Comparator.reverseOrder() : Comparator.naturalOrder();
    var byCursor = new TreeMap<String, T>(order);
    items.stream().filter(filter::matches).forEach(item -> byCursor.put(cursor.apply(item), item));
    List<T> rest = List.copyOf((from.isEmpty() ? byCursor : byCursor.tailMap(from)).values());
    return firstOf(index, rest, perPage == 0 ? rest.size() : perPage, cursor);
  }

  /**
   * Answers with a page, or else with all items as they are read.
   *
   * @param rest in the order asked for, starting at {@link #from}
   */
  public <T> ResponseEntity<Iterable<T>> stream(
      long index, Stream<T> rest, Function<T, String> cursor) {
    Stream<T> matching = rest.filter(filter::matches);
    if (perPage == 0) {
      return Responses.at(index, Responses.streamed(matching));
    }
    long size = Math.min(perPage, LONGEST_PAGE);
    return Responses.convert(
        firstOf(index, matching.limit(size + 1).toList(), size, cursor), page -> page);
  }

  private static <T> ResponseEntity<List<T>> firstOf(
      long index, List<T> rest, long size, Function<T, String> cursor) {
    return rest.size() <= size
        ? Responses.at(index, rest)
        : Responses.page(
            index, rest.subList(0, (int) size), tokenOf(cursor.apply(rest.get((int) size))));
  }

  /** Where a list starts whose cursors are {@link #creationOrder}'s. */
  public CreationOrder start() {

    CreationOrder first = reverse ? CreationOrder.NEWEST_FIRST : CreationOrder.OLDEST_FIRST;
    if (from.isEmpty()) {
      return first;
    }
    int dot = Math.max(0, from.indexOf('.'));
    try {
      return first.at(
          Long.parseLong(from.substring(0, dot)), UUID.fromString(from.substring(dot + 1)));
    } catch (IllegalArgumentException _) {
      throw invalidToken();
    }
  }

  /** A cursor that orders things by when they were made. */
  public static String creationOrder(long createIndex, Object id) {
    return "%020d.%s".formatted(createIndex, id);
  }

  // A cursor may hold a job's ID, which a header could not carry as it is.
  private static String tokenOf(String cursor) {
    return Base64.getUrlEncoder()
        .withoutPadding()
        .encodeToString(cursor.getBytes(StandardCharsets.UTF_8));
  }

  private static String cursorOf(String token) {
    try {
      String cursor = new String(Base64.getUrlDecoder().decode(token), StandardCharsets.UTF_8);
      if (cursor.contains("\0")) {
        throw invalidToken();
      }
      return cursor;
    } catch (IllegalArgumentException _) {
      throw invalidToken();
    }
  }

  private static Refusal invalidToken() {
    return Refusal.invalid(
        "Invalid next_token: pass the value of " + Responses.NEXT_TOKEN + " unchanged.");
  }
}
