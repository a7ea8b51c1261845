package dev.steppe.wire.json;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import com.fasterxml.jackson.annotation.JsonFormat;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import tools.jackson.databind.annotation.JsonNaming;

/**
 * Marks a record as a JSON shape of the API. Its keys are its component names in Nomad's spelling
 * (see {@link WireNames}); on reading, case is ignored. A client skips the keys that it does not
 * know. The server refuses those that ask for something.
 *
 * <p>Durations are {@code long} nanoseconds. A time is an {@code Instant} where Nomad sends RFC
 * 3339, and {@code long} Unix nanoseconds where it sends a number.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@JacksonAnnotationsInside
@JsonNaming(WireNames.class)
@JsonFormat(with = JsonFormat.Feature.ACCEPT_CASE_INSENSITIVE_PROPERTIES)
public @interface Wire {
  /**
   * For a request, the shapes whose other keys it skips: an answer that clients edit and send back,
   * or a request that they send the same body.
   */
  Class<? extends Record>[] skipping() default {};
}
