package dev.steppe.agent.listener;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import dev.steppe.wire.protocol.Protocol;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** One request to the listener, and its answer. */
final class Exchange {
  static final String JSON = "application/json";
  static final String TEXT = "text/plain; charset=utf-8";
  private static final int OK = 200;
  private static final int NO_CONTENT = 204;
  private static final int MAX_BODY_BYTES = 128 * 1024;

  private final HttpExchange http;
  private final Map<String, String> query = new HashMap<>();

  Exchange(HttpExchange http) {
    this.http = http;
    String raw = http.getRequestURI().getRawQuery();
    for (String pair : raw == null ? new String[0] : raw.split("&", -1)) {
      String[] parts = pair.split("=", 2);
      query.putIfAbsent(parts[0], parts.length == 1 ? "" : URLDecoder.decode(parts[1], UTF_8));
    }
  }

  String text(String name, String otherwise) {
    String value = query.getOrDefault(name, "");
    return value.isEmpty() ? otherwise : value;
  }

  String required(String name) {
    String value = text(name, "");
    if (value.isEmpty()) {
      throw HttpStatusException.invalid("must provide the parameter " + name);
    }
    return value;
  }

  /** One of the choices, of which the first is the default. */
  String choice(String name, String... choices) {
    String value = text(name, choices[0]);
    if (!List.of(choices).contains(value)) {
      throw HttpStatusException.invalid(name + " must be " + String.join(" or ", choices));
    }
    return value;
  }

  boolean flag(String name, boolean otherwise) {
    return switch (text(name, String.valueOf(otherwise))) {
      case "true", "1" -> true;
      case "false", "0" -> false;
      default -> throw HttpStatusException.invalid(name + " must be true or false");
    };
  }

  long count(String name) {
    String value = text(name, "0");
    if (!value.matches("\\d{1,18}")) {
      throw HttpStatusException.invalid(name + " must be a whole number, 0 or more");
    }
    return Long.parseLong(value);
  }

  JsonNode body() throws IOException {
    byte[] body = http.getRequestBody().readNBytes(MAX_BODY_BYTES);
    try {
      return body.length == 0
          ? JsonNodeFactory.instance.objectNode()
          : Protocol.decode(body, JsonNode.class);
    } catch (JacksonException e) {
      throw HttpStatusException.invalid("The body must be a JSON object of at most 128 KiB");
    }
  }

  void answer(Object json) throws IOException {
    send(OK, JSON, Protocol.encode(json));
  }

  void acknowledge() throws IOException {
    http.sendResponseHeaders(NO_CONTENT, -1);
  }

  /** Does nothing once a stream has begun, which can then only be cut short. */
  void fail(int status, String message) throws IOException {
    if (http.getResponseCode() < 0) {
      send(status, TEXT, message.getBytes(UTF_8));
    }
  }

  OutputStream stream(String contentType) throws IOException {
    http.getResponseHeaders().set("Content-Type", contentType);
    http.sendResponseHeaders(OK, 0);
    http.getResponseBody().flush();
    return http.getResponseBody();
  }

  private void send(int status, String contentType, byte[] body) throws IOException {
    http.getResponseHeaders().set("Content-Type", contentType);
    http.sendResponseHeaders(status, body.length);
    http.getResponseBody().write(body);
  }
}
