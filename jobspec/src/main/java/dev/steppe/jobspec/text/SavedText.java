package dev.steppe.jobspec.text;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_32BE;
import static java.nio.charset.StandardCharsets.UTF_32LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;

/** Reads a file as editors and shells really save it. */
public final class SavedText {
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  private SavedText() {}

  /**
   * Decodes UTF-8, UTF-16 or UTF-32, with or without a byte order mark, and {@link #clean}s it.
   *
   * @throws UnreadableTextException naming the file, the place and the byte that is not text
   */
  public static String decode(String fileName, byte[] bytes) {
    Charset charset = detect(bytes);
    ByteBuffer in = ByteBuffer.wrap(bytes);
    CharBuffer out = CharBuffer.allocate(bytes.length);
    boolean failed = charset.newDecoder().decode(in, out, true).isError();
    String text = clean(out.flip().toString());
    if (failed) {
      long line = text.chars().filter(c -> c == '\n').count() + 1;
      int column = text.codePointCount(text.lastIndexOf('\n') + 1, text.length()) + 1;
      throw new UnreadableTextException(
          "%s:%d:%d: Invalid character encoding; The byte 0x%02X is not valid %s. Save the file as UTF-8."
              .formatted(fileName, line, column, bytes[in.position()], charset.name()));
    }
    return text;
  }

  /** Drops a byte order mark, and turns each CRLF into a line feed. */
  public static String clean(String text) {
    return (text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text).replace("\r\n", "\n");
  }

  // With no mark, the zero bytes of the first character, which is nearly always ASCII, tell.
  private static Charset detect(byte[] bytes) {
    ByteBuffer head = ByteBuffer.wrap(bytes);
    if (bytes.length >= 4) {
      int first = head.getInt(0);
      if (marksOrIsAscii(first)) {
        return UTF_32BE;
      }
      if (marksOrIsAscii(Integer.reverseBytes(first))) {
        return UTF_32LE;
      }
    }
    if (bytes.length >= 2) {
      char first = head.getChar(0);
      if (marksOrIsAscii(first)) {
        return UTF_16BE;
      }
      if (marksOrIsAscii(Character.reverseBytes(first))) {
        return UTF_16LE;
      }
    }
    return UTF_8;
  }

  private static boolean marksOrIsAscii(int character) {
    return character == BYTE_ORDER_MARK.charAt(0) || (character > 0 && character < 0x80);
  }
}
