package dev.steppe.api.http.query;

import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;

/** Successful answers, with the headers that let a client block on them. */
public final class Answers {
  static final String NEXT_TOKEN = "X-Nomad-NextToken";

  private Answers() {}

  /** An answer whose body was read after {@code index} was taken. */
  public static <T> ResponseEntity<T> at(long index, T body) {
    return indexed(index).body(body);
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
