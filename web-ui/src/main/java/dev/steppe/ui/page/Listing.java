package dev.steppe.ui.page;

import java.util.List;
import java.util.function.Function;
import org.springframework.web.servlet.support.ServletUriComponentsBuilder;

/**
 * One page of a table.
 *
 * @param first the number of its first row, from 1
 * @param previous the address of the page before, or empty; likewise {@code next}
 */
public record Listing<T>(List<T> rows, int first, int total, String previous, String next) {
  private static final int ROWS = 50;

  /**
   * The page that the request's {@code parameter} asks for. Only its rows are given to {@code
   * describe}.
   */
  public static <S, T> Listing<T> of(
      String parameter, List<S> all, Function<List<S>, List<T>> describe) {
    String asked =
        ServletUriComponentsBuilder.fromCurrentRequest()
            .build()
            .getQueryParams()
            .getFirst(parameter);
    int last = Math.max(1, Math.ceilDiv(all.size(), ROWS));
    int page =
        asked != null && asked.matches("\\d{1,9}")
            ? Math.clamp(Integer.parseInt(asked), 1, last)
            : 1;
    int from = (page - 1) * ROWS;
    return new Listing<>(
        describe.apply(all.subList(from, Math.min(all.size(), from + ROWS))),
        from + 1,
        all.size(),
        page > 1 ? address(parameter, page - 1) : "",
        page < last ? address(parameter, page + 1) : "");
  }

  public static <T> Listing<T> of(String parameter, List<T> all) {
    return of(parameter, all, List::copyOf);
  }

  public int last() {
    return first + rows.size() - 1;
  }

  private static String address(String parameter, int page) {
    return "?"
        + ServletUriComponentsBuilder.fromCurrentRequest()
            .replaceQueryParam(parameter, page)
            .build()
            .getQuery()
        + "#"
        + parameter;
  }
}
