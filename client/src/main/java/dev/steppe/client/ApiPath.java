package dev.steppe.client;

import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;

/** A path under {@code /v1/} with its query, in which users' text is always escaped. */
record ApiPath(String path, String query) {

  /** Fills each {@code {}} of the template with the next argument. */
  static ApiPath of(String template, Object... arguments) {
    String[] parts = template.split("\\{}", -1);
    var path = new StringBuilder(parts[0]);
    for (int i = 0; i < arguments.length; i++) {
      // Unescaped, the ID of job "team/summary" would name the summary of job "team".
      String escaped = escape(arguments[i]);
      path.append(parts[i].endsWith("job/") ? escaped : escaped.replace("%2F", "/"))
          .append(parts[i + 1]);
    }
    return new ApiPath(path.toString(), "");
  }

  /** Adds a parameter, unless its value is empty. */
  ApiPath with(String name, Object value) {
    return value.toString().isEmpty()
        ? this
        : new ApiPath(path, query + (query.isEmpty() ? "?" : "&") + name + "=" + escape(value));
  }

  private static String escape(Object text) {
    return URLEncoder.encode(text.toString(), StandardCharsets.UTF_8).replace("+", "%20");
  }

  @Override
  public String toString() {
    return "/v1/" + path + query;
  }
}
