package dev.steppe.api.platform.web;

import static dev.steppe.api.platform.overload.ActiveRequest.SMALL_BODY_BYTES;

import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.overload.ActiveRequest;
import jakarta.servlet.http.HttpServletRequest;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.concurrent.Semaphore;

/** Receives bodies so that neither a stranger nor a slow sender takes what others need. */
public final class RequestBodies {
  static final int MAX_BYTES = 8 << 20;

  private static final int LARGE_BYTES = 1 << 20;
  private static final Duration LONGEST_QUEUE = Duration.ofSeconds(5);
  private static final String KNOWN_SENDER = RequestBodies.class.getName();

  /** A body takes several times its size once parsed, so large ones take turns in a small heap. */
  private static final Semaphore LARGE_TURN = new Semaphore(1, true);

  private RequestBodies() {}

  /** Says that the sender has proved who it is, and may send a body of full size. */
  public static void allowFullSize(HttpServletRequest request) {
    request.setAttribute(KNOWN_SENDER, true);
  }

  /**
   * Has the container read a form, which it would otherwise do at the first look at a parameter.
   */
  public static void receiveForm(HttpServletRequest request) throws IOException {
    if (request.getContentLengthLong() > SMALL_BODY_BYTES) {
      requireKnownSender(request);
    }
    var _ = ActiveRequest.receive(request::getParameterMap);
  }

  static byte[] receive(HttpServletRequest request) throws IOException {
    InputStream body = request.getInputStream();
    if (request.getContentLengthLong() > SMALL_BODY_BYTES) {
      requireKnownSender(request);
    }
    byte[] start = ActiveRequest.receive(() -> body.readNBytes(SMALL_BODY_BYTES + 1));
    if (start.length <= SMALL_BODY_BYTES) {
      return start;
    }
    requireKnownSender(request);
    // Only its owner can open it, and on Unix it has no name from here on.
    try (FileChannel spool =
        FileChannel.open(
            Files.createTempFile("steppe-body", ""),
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE)) {
      var whole =
          Channels.newChannel(new SequenceInputStream(new ByteArrayInputStream(start), body));
      long size = ActiveRequest.receive(() -> spool.transferFrom(whole, 0, MAX_BYTES + 1));
      if (size > MAX_BYTES) {
        throw tooLarge();
      }
      if (size >= LARGE_BYTES) {
        ActiveRequest.awaitLargeBodyTurn(LARGE_TURN, LONGEST_QUEUE);
      }
      return Channels.newInputStream(spool).readAllBytes();
    }
  }

  static Refusal tooLarge() {
    return new Refusal(
        Refusal.Kind.TOO_LARGE,
        "The request's body is larger than the limit of %d MiB.".formatted(MAX_BYTES >> 20));
  }

  private static void requireKnownSender(HttpServletRequest request) {
    if (request.getAttribute(KNOWN_SENDER) == null) {
      throw new Refusal(
          Refusal.Kind.TOO_LARGE,
          "Without a valid token, a request's body may have at most %d KiB."
              .formatted(SMALL_BODY_BYTES >> 10));
    }
  }
}
