package dev.steppe.api.platform.overload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.URI;

/** One connection to a server, over which a test decides every byte and when it ends. */
final class RawClient implements AutoCloseable {
  private final Socket socket;

  RawClient(URI server) throws IOException {
    socket = new Socket(server.getHost(), server.getPort());
    socket.setSoTimeout(90_000);
  }

  RawClient get(String path) throws IOException {
    return send("GET", path, "", "");
  }

  RawClient post(String path, String body) throws IOException {
    return send("POST", path, "", body);
  }

  /** Each of the headers ends in CRLF. */
  RawClient send(String method, String path, String headers, String body) throws IOException {
    String request =
        "%s %s HTTP/1.1\r\nHost: localhost\r\n%sContent-Length: %d\r\n\r\n%s"
            .formatted(method, path, headers, body.length(), body);
    socket.getOutputStream().write(request.getBytes(UTF_8));
    return this;
  }

  /** To the server this is a client that has gone, but the test can still read the answer. */
  RawClient leave() throws IOException {
    socket.shutdownOutput();
    return this;
  }

  boolean isAnswered() {
    try {
      return socket.getInputStream().available() > 0;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The status line and the headers. */
  String head() throws IOException {
    var head = new StringBuilder();
    while (head.indexOf("\r\n\r\n") < 0) {
      int next = socket.getInputStream().read();
      assertThat(next).as("after %s", head).isNotNegative();
      head.append((char) next);
    }
    return head.toString();
  }

  String readToEnd() throws IOException {
    return new String(socket.getInputStream().readAllBytes(), UTF_8);
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
