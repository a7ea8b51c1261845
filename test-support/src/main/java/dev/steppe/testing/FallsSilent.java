package dev.steppe.testing;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;

/** A server on loopback that sends the start of its first answer, and never the rest. */
public final class FallsSilent implements AutoCloseable {
  private static final String START = "HTTP/1.1 200 OK\r\nContent-Length: 100\r\n\r\n{";

  private final ServerSocket listener;

  public FallsSilent() throws IOException {
    listener = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"));
    Thread.startVirtualThread(this::answerInPart);
  }

  public URI address() {
    return URI.create("http://127.0.0.1:" + listener.getLocalPort());
  }

  private void answerInPart() {
    try (Socket client = listener.accept()) {
      if (client.getInputStream().read() >= 0) {
        client.getOutputStream().write(START.getBytes(StandardCharsets.US_ASCII));
        client.getInputStream().transferTo(OutputStream.nullOutputStream());
      }
    } catch (IOException _) {
      // The client has given up, or the test has ended.
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
