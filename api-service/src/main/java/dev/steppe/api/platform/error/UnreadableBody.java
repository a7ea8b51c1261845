package dev.steppe.api.platform.error;

import dev.steppe.wire.json.WireJson;
import java.util.Objects;
import java.util.stream.Collectors;
import org.springframework.http.converter.HttpMessageNotReadableException;
import tools.jackson.core.JacksonException;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.InputCoercionException;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.exc.StreamReadException;

/** Says where a request's JSON went wrong, without quoting it: it may hold secrets. */
final class UnreadableBody {
  private UnreadableBody() {}

  static String explain(HttpMessageNotReadableException exception) {
    if (exception.getMostSpecificCause() instanceof Refusal refusal) {
      return String.valueOf(refusal.getMessage());
    }
    if (exception.contains(StreamConstraintsException.class)) {
      return "The request's JSON is too complex: it may nest %d levels deep, and hold %d keys, values and brackets."
          .formatted(WireJson.MAX_DEPTH, WireJson.MAX_TOKENS);
    }
    if (!(exception.getCause() instanceof JacksonException cause)) {
      return "The request needs a JSON object as its body.";
    }
    boolean malformed =
        exception.contains(StreamReadException.class)
            && !exception.contains(InputCoercionException.class);
    if (malformed || cause.getPath().isEmpty()) {
      TokenStreamLocation at = cause.getLocation();
      String place =
          at == null ? "" : " (line %d, column %d)".formatted(at.getLineNr(), at.getColumnNr());
      return "The request's body is not a valid JSON object%s.".formatted(place);
    }
    String path =
        cause.getPath().stream()
            .map(step ->
                Objects.requireNonNullElse(
                    step.getPropertyName(), Integer.toString(step.getIndex())))
            .collect(Collectors.joining("."));
    return "The request's field %s has a value of the wrong type or size.".formatted(path);
  }
}
