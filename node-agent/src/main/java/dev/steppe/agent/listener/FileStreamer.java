package dev.steppe.agent.listener;

import dev.steppe.wire.protocol.Protocol;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;

/** Sends files as they grow: as Nomad's JSON frames, or as plain bytes. */
final class FileStreamer {
  private static final int CHUNK_BYTES = 64 * 1024;
  private static final Duration POLL = Duration.ofMillis(100);
  private static final int POLLS_PER_HEARTBEAT = 10;

  /** Plain bytes leave no room for a heartbeat, which is how a reader that has gone is noticed. */
  private static final long LONGEST_PLAIN_SILENCE = Duration.ofHours(1).dividedBy(POLL);

  private final OutputStream out;
  private final boolean framed;
  private final ByteBuffer chunk = ByteBuffer.allocate(CHUNK_BYTES);
  private long idlePolls;

  private FileStreamer(OutputStream out, boolean framed) {
    this.out = out;
    this.framed = framed;
  }

  static FileStreamer framed(Exchange exchange) throws IOException {
    return new FileStreamer(exchange.stream(Exchange.JSON), true);
  }

  static FileStreamer plain(Exchange exchange) throws IOException {
    return new FileStreamer(exchange.stream(Exchange.TEXT), false);
  }

  /** Sends the file from its position up to {@code end}, or its own end if that comes first. */
  void send(String name, SeekableByteChannel file, long end) throws IOException {
    while (file.position() < end) {
      int length =
          file.read(chunk.clear().limit((int) Math.min(CHUNK_BYTES, end - file.position())));
      if (length <= 0) {
        break;
      }
      byte[] data = Arrays.copyOf(chunk.array(), length);
      if (framed) {
        frame(Map.of("Data", data, "File", name, "Offset", file.position()));
      } else {
        out.write(data);
      }
      idlePolls = 0;
    }
    out.flush();
  }

  void event(String name, String event) throws IOException {
    frame(Map.of("File", name, "FileEvent", event));
    out.flush();
  }

  /** Waits a moment for more to be written, and says whether it is worth looking. */
  boolean idle() throws IOException, InterruptedException {
    Thread.sleep(POLL);
    idlePolls++;
    if (framed && idlePolls % POLLS_PER_HEARTBEAT == 0) {
      frame(Map.of());
      out.flush();
    }
    return framed || idlePolls < LONGEST_PLAIN_SILENCE;
  }

  private void frame(Map<String, Object> fields) throws IOException {
    out.write(Protocol.encode(new TreeMap<>(fields)));
    out.write('\n');
  }
}
