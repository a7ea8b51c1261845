package dev.steppe.client;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Predicate;
import tools.jackson.databind.JavaType;

/** A read, which can be made at once or as a blocking query. */
public final class ApiQuery<T> {
  private static final Duration WAIT = Duration.ofSeconds(30);

  private final Transport http;
  private final ApiPath path;
  private final JavaType type;

  ApiQuery(Transport http, ApiPath path, JavaType type) {
    this.http = http;
    this.path = path;
    this.type = type;
  }

  public T get() {
    return fetch().value();
  }

  public Response<T> fetch() {
    return http.call("GET", path, null, type, Transport.TIMEOUT);
  }

  /** Empty if the server says that there is no such thing. */
  public Optional<T> find() {
    try {
      return Optional.ofNullable(get());
    } catch (ApiException e) {
      if (e.isNotFound()) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** Waits a while for something newer than {@code index}, then answers either way. */
  public Response<T> await(long index) {
    return await(index, WAIT);
  }

  public Response<T> await(long index, Duration wait) {
    ApiPath blocking = path.with("index", index).with("wait", wait.toSeconds() + "s");
    return http.call("GET", blocking, null, type, Transport.TIMEOUT.plus(wait));
  }

  /** Follows each change, and returns the first value that is {@code done}. */
  public T until(Predicate<T> done) {
    for (Response<T> seen = await(0); ; seen = await(seen.index())) {
      T value = seen.value();
      if (done.test(value)) {
        return value;
      }
    }
  }

  /** Narrows a list to the IDs that start with {@code prefix}. */
  public ApiQuery<T> startingWith(String prefix) {
    return new ApiQuery<>(http, path.with("prefix", prefix), type);
  }

  public ApiQuery<T> limit(int items) {
    return new ApiQuery<>(http, path.with("per_page", items), type);
  }
}
