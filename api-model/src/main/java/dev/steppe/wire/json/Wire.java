package dev.steppe.wire.json;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import tools.jackson.databind.annotation.JsonNaming;

/**
 * Marks a record as a JSON shape of the API. Its keys are its component names in Nomad's spelling
 * (see {@link WireNames}); on reading, case is ignored and unknown keys are skipped, as Nomad does.
 *
 * <p>Durations are {@code long} nanoseconds. A time is an {@code Instant} where Nomad sends RFC
 * 3339, and {@code long} Unix nanoseconds where it sends a number.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@JacksonAnnotationsInside
@JsonNaming(WireNames.class)
@JsonIgnoreProperties(ignoreUnknown = true)
@JsonFormat(with = JsonFormat.Feature.ACCEPT_CASE_INSENSITIVE_PROPERTIES)
public @interface Wire {}
