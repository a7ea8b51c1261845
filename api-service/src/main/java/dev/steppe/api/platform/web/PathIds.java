package dev.steppe.api.platform.web;

import dev.steppe.api.platform.error.Refusal;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Map;
import java.util.UUID;
import org.springframework.web.servlet.HandlerMapping;

/** Reads an ID from a request's path, for code that runs before the route's own arguments exist. */
public final class PathIds {
  private PathIds() {}

  public static UUID of(HttpServletRequest request, String variable) {
    var variables =
        (Map<?, ?>) request.getAttribute(HandlerMapping.URI_TEMPLATE_VARIABLES_ATTRIBUTE);
    String id = String.valueOf(variables.get(variable));
    try {
      return UUID.fromString(id);
    } catch (IllegalArgumentException _) {
      throw Refusal.invalid("Invalid %s: \"%s\".".formatted(variable, id));
    }
  }
}
