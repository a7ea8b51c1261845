package dev.steppe.benchmarks.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/**
 * One HTTP/1.1 connection. The JDK's client costs more for each call than the server does, and the
 * generator shares its cores.
 */
final class Connection implements AutoCloseable {
  /** Headers are by their names in lower case. */
  record Answer(int status, Map<String, String> headers, String body) {}

  private final URI server;
  private volatile Socket socket = new Socket();
  private InputStream in = InputStream.nullInputStream();

  Connection(URI server) {
    this.server = server;
  }

  /** Connects if need be. Each of the headers ends in CRLF. */
  Answer call(String method, String target, String headers, byte[] body, Duration timeout)
      throws IOException {
    var request = new ByteArrayOutputStream();
    request.writeBytes(
        (method
                + " "
                + target
                + " HTTP/1.1\r\nHost: "
                + server.getAuthority()
                + "\r\nContent-Length: "
                + body.length
                + "\r\n"
                + headers
                + "\r\n")
            .getBytes(ISO_8859_1));
    request.writeBytes(body);
    try {
      if (!socket.isConnected() || socket.isClosed()) {
        socket = new Socket(server.getHost(), server.getPort());
        socket.setTcpNoDelay(true);
        in = new BufferedInputStream(socket.getInputStream(), 2048);
      }
      socket.setSoTimeout((int) timeout.toMillis());
      request.writeTo(socket.getOutputStream());
      return read();
    } catch (IOException e) {
      close();
      throw e;
    }
  }

  private Answer read() throws IOException {
    int status = Integer.parseInt(line(), 9, 12, 10);
    Map<String, String> headers = new HashMap<>();
    for (String line = line(); !line.isEmpty(); line = line()) {
      int colon = line.indexOf(':');
      headers.put(
          line.substring(0, colon).toLowerCase(Locale.ROOT), line.substring(colon + 1).strip());
    }
    byte[] body =
        headers.containsKey("transfer-encoding")
            ? chunks()
            : in.readNBytes(Integer.parseInt(headers.getOrDefault("content-length", "0")));
    if ("close".equals(headers.get("connection"))) {
      close();
    }
    return new Answer(status, headers, new String(body, UTF_8));
  }

  private byte[] chunks() throws IOException {
    var body = new ByteArrayOutputStream();
    int size;
    do {
      size = Integer.parseInt(line(), 16);
      body.writeBytes(in.readNBytes(size));
      line();
    } while (size > 0);
    return body.toByteArray();
  }

  private String line() throws IOException {
    var line = new StringBuilder();
    for (int next = in.read(); next != '\n'; next = in.read()) {
      if (next < 0) {
        throw new EOFException("The server closed the connection");
      }
      line.append((char) next);
    }
    return line.toString().stripTrailing();
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
