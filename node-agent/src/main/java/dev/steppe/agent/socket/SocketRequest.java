package dev.steppe.agent.socket;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.http.HttpHeaders;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ContentLengthStrategy;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.DefaultContentLengthStrategy;
import org.apache.hc.core5.http.impl.io.ChunkedInputStream;
import org.apache.hc.core5.http.impl.io.ContentLengthInputStream;
import org.apache.hc.core5.http.impl.io.DefaultHttpRequestParser;
import org.apache.hc.core5.http.impl.io.SessionInputBufferImpl;

/** The one HTTP request of a connection. It is read whole, so nothing can follow it unchecked. */
public final class SocketRequest {
  private static final int MAX_LINE_BYTES = 8192;
  private static final int MAX_HEADERS = 100;
  private static final int MAX_BODY_BYTES = 1024 * 1024;
  private static final Http1Config LIMITS =
      Http1Config.custom().setMaxLineLength(MAX_LINE_BYTES).setMaxHeaderCount(MAX_HEADERS).build();
  private static final Set<String> ABOUT_THE_CONNECTION =
      Set.of(
          "connection",
          "keep-alive",
          "upgrade",
          "expect",
          "te",
          "transfer-encoding",
          "content-length");

  public final String method;
  public final String target;
  public final List<Header> headers;
  public final byte[] body;

  private SocketRequest(ClassicHttpRequest head, byte[] body) {
    this.method = head.getMethod();
    this.target = head.getPath();
    this.headers =
        List.of(head.getHeaders()).stream().filter(h -> isEndToEnd(h.getName())).toList();
    this.body = body;
  }

  public static SocketRequest read(InputStream source) throws IOException {
    var buffer = new SessionInputBufferImpl(MAX_LINE_BYTES, MAX_LINE_BYTES);
    try {
      ClassicHttpRequest head = new DefaultHttpRequestParser(LIMITS).parse(buffer, source);
      if (head == null) {
        throw new EOFException("No request");
      }
      long length = DefaultContentLengthStrategy.INSTANCE.determineLength(head);
      InputStream content =
          length == ContentLengthStrategy.CHUNKED
              ? new ChunkedInputStream(buffer, source, LIMITS)
              : new ContentLengthInputStream(buffer, source, Math.max(0, length));
      byte[] body = content.readNBytes(MAX_BODY_BYTES + 1);
      if (body.length > MAX_BODY_BYTES) {
        throw new IOException("The request's body is over " + MAX_BODY_BYTES + " bytes");
      }
      return new SocketRequest(head, body);
    } catch (HttpException e) {
      throw new IOException(e);
    }
  }

  private static boolean isEndToEnd(String header) {
    return !ABOUT_THE_CONNECTION.contains(header.toLowerCase(Locale.ROOT));
  }

  public static void answer(OutputStream to, int status, String text) throws IOException {
    answer(to, status, List.of("Content-Type: text/plain"), text.getBytes(UTF_8));
  }

  public static void answer(OutputStream to, int status, List<String> headers, byte[] body)
      throws IOException {
    write(to, "HTTP/1.1 " + status + " ", headers, body);
  }

  /** Passes an answer on as it arrives. The connection's end marks the end of its body. */
  public static void stream(OutputStream to, int status, HttpHeaders headers, InputStream body)
      throws IOException {
    writeHead(to, "HTTP/1.1 " + status + " ", endToEnd(headers));
    body.transferTo(to);
  }

  public static List<String> endToEnd(HttpHeaders headers) {
    return headers.map().entrySet().stream()
        .filter(header -> isEndToEnd(header.getKey()))
        .flatMap(header -> header.getValue().stream().map(value -> header.getKey() + ": " + value))
        .toList();
  }

  /** As it was written: nothing is decoded or tidied. */
  public String path() {
    return target.split("\\?", 2)[0];
  }

  public void sendTo(OutputStream server) throws IOException {
    List<String> lines = headers.stream().map(h -> h.getName() + ": " + h.getValue()).toList();
    write(server, method + " " + target + " HTTP/1.1", lines, body);
  }

  private static void write(OutputStream to, String first, List<String> headers, byte[] body)
      throws IOException {
    writeHead(
        to,
        first,
        Stream.concat(headers.stream(), Stream.of("Content-Length: " + body.length)).toList());
    to.write(body);
  }

  private static void writeHead(OutputStream to, String first, List<String> headers)
      throws IOException {
    List<String> lines = new ArrayList<>(List.of(first));
    headers.forEach(header -> lines.add(header.replaceAll("[\r\n]", " ")));
    lines.addAll(List.of("Connection: close", "", ""));
    to.write(String.join("\r\n", lines).getBytes(ISO_8859_1));
  }
}
