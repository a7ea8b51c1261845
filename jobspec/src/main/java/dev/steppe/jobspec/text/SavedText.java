package dev.steppe.jobspec.text;

import static org.apache.commons.io.ByteOrderMark.UTF_16BE;
import static org.apache.commons.io.ByteOrderMark.UTF_16LE;
import static org.apache.commons.io.ByteOrderMark.UTF_32BE;
import static org.apache.commons.io.ByteOrderMark.UTF_32LE;
import static org.apache.commons.io.ByteOrderMark.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import org.apache.commons.io.input.BOMInputStream;

/** Reads a file as editors and shells really save it. */
public final class SavedText {
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  private SavedText() {}

  /**
   * Decodes UTF-8, or the UTF-16 or UTF-32 that a byte order mark names, and {@link #clean}s it.
   *
   * @throws UnreadableTextException naming the file, the place and the byte that is not text
   */
  public static String decode(String fileName, byte[] bytes) {
    Charset charset = markedCharset(bytes);
    ByteBuffer in = ByteBuffer.wrap(bytes);
    CharBuffer out = CharBuffer.allocate(bytes.length);
    boolean failed = charset.newDecoder().decode(in, out, true).isError();
    String text = clean(out.flip().toString());
    int zero = text.indexOf(0);
    if (zero >= 0) {
      throw unreadable(
          fileName,
          text.substring(0, zero),
          "This is a zero byte: the file is not text, or is UTF-16 with no byte order mark");
    }
    if (failed) {
      throw unreadable(
          fileName,
          text,
          "The byte 0x%02X is not valid %s".formatted(bytes[in.position()], charset.name()));
    }
    return text;
  }

  /** Drops a byte order mark, and turns each CRLF into a line feed. */
  public static String clean(String text) {
    return (text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text).replace("\r\n", "\n");
  }

  private static Charset markedCharset(byte[] bytes) {
    try (var in =
        BOMInputStream.builder()
            .setByteArray(bytes)
            .setByteOrderMarks(UTF_8, UTF_16LE, UTF_16BE, UTF_32LE, UTF_32BE)
            .get()) {
      return in.hasBOM() ? Charset.forName(in.getBOMCharsetName()) : StandardCharsets.UTF_8;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static UnreadableTextException unreadable(String file, String before, String problem) {
    long line = before.chars().filter(c -> c == '\n').count() + 1;
    int column = before.codePointCount(before.lastIndexOf('\n') + 1, before.length()) + 1;
    return new UnreadableTextException(
        "%s:%d:%d: Invalid character encoding; %s. Save the file as UTF-8."
            .formatted(file, line, column, problem));
  }
}
