package dev.steppe.client;

import dev.steppe.wire.json.WireJson;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;

/** An answer, which is parsed only when it is asked for. */
public final class Response<T> {
  private final byte[] body;
  private final JavaType type;
  private final long index;
  private final String server;

  Response(byte[] body, JavaType type, long index, String server) {
    this.body = body;
    this.type = type;
    this.index = index;
    this.server = server;
  }

  public T value() {
    try {
      return WireJson.client().treeToValue(json(), type);
    } catch (JacksonException e) {
      throw new ClientException(
          "The server's answer is not one that this version of steppe understands: "
              + e.getOriginalMessage(),
          e);
    }
  }

  /** As it came, with any fields that this version does not know. */
  public JsonNode json() {
    try {
      return WireJson.client().readValue(body, JsonNode.class);
    } catch (JacksonException e) {
      throw new ClientException(
          "%s did not answer as a Steppe server does. Check -address and NOMAD_ADDR."
              .formatted(server),
          e);
    }
  }

  /** The address of the server that gave it. */
  public String server() {
    return server;
  }

  /** From which to wait for a newer answer. */
  public long index() {
    return index;
  }
}
