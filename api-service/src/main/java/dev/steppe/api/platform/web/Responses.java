package dev.steppe.api.platform.web;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Spliterators;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;

/** Successful answers, with the headers that let a client block on them. */
public final class Responses {
  static final String NEXT_TOKEN = "X-Nomad-NextToken";

  private static final int READ_AHEAD = 200;

  private Responses() {}

  /** An answer whose body was read after {@code index} was taken. */
  public static <T> ResponseEntity<T> at(long index, T body) {
    return indexed(index).body(body);
  }

  /** The same answer with its body converted, so that only one page's items need be. */
  public static <T, V> ResponseEntity<V> convert(ResponseEntity<T> answer, Function<T, V> view) {
    return ResponseEntity.ok()
        .headers(answer.getHeaders())
        .body(view.apply(Objects.requireNonNull(answer.getBody())));
  }

  /** A body that is written as it is read. It can be written only once. */
  public static <T> Iterable<T> streamed(Stream<T> items) {
    Iterator<T> iterator = items.iterator();
    // A failure among the first, of the database or of a filter, can still be answered with an
    // error.
    List<T> first = new ArrayList<>();
    while (first.size() < READ_AHEAD && iterator.hasNext()) {
      first.add(iterator.next());
    }
    var rest = StreamSupport.stream(Spliterators.spliteratorUnknownSize(iterator, 0), false);
    Iterator<T> all = Stream.concat(first.stream(), rest).iterator();
    return () -> all;
  }

  /** A page of a list, after which more items follow. */
  public static <T> ResponseEntity<T> page(long index, T body, String nextToken) {
    return indexed(index).header(NEXT_TOKEN, nextToken).body(body);
  }

  /** The answer to a write that has nothing more to say. */
  public static ResponseEntity<Void> done(long index) {
    return indexed(index).build();
  }

  static ResponseEntity.BodyBuilder indexed(long index) {
    return ResponseEntity.ok()
        .contentType(MediaType.APPLICATION_JSON)
        // A client that is told 0 would never block, and so would spin.
        .header("X-Nomad-Index", Long.toString(Math.max(1, index)))
        .header("X-Nomad-KnownLeader", "true")
        .header("X-Nomad-LastContact", "0");
  }
}
