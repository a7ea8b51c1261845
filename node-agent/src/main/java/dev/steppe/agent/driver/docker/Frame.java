package dev.steppe.agent.driver.docker;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Optional;

/** A piece of output, as the engine sends both of a container's streams over one connection. */
final class Frame {
  private static final int HEADER_BYTES = 8;
  private static final int STDOUT = 1;

  final boolean error;
  final byte[] bytes;

  Frame(boolean error, byte[] bytes) {
    this.error = error;
    this.bytes = bytes;
  }

  /** The next one, or nothing at the end. */
  static Optional<Frame> read(InputStream source) throws IOException {
    byte[] header = source.readNBytes(HEADER_BYTES);
    if (header.length == 0) {
      return Optional.empty();
    }
    int length = header.length < HEADER_BYTES ? -1 : ByteBuffer.wrap(header).getInt(4);
    byte[] bytes = source.readNBytes(Math.max(0, length));
    if (bytes.length != length) {
      throw new EOFException("Docker's output ended in the middle of a frame");
    }
    return Optional.of(new Frame(header[0] != STDOUT, bytes));
  }
}
