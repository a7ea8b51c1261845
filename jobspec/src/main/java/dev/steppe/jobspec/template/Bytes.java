package dev.steppe.jobspec.template;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;

/**
 * Go's strings are bytes, and a template may pass a binary file through. Each byte that is not
 * UTF-8 is carried in a string as a lone surrogate, which no real text holds.
 */
public final class Bytes {
  private static final int STRAY = 0xDC00;

  private Bytes() {}

  public static String toText(byte[] bytes) {
    CharsetDecoder decoder = UTF_8.newDecoder();
    ByteBuffer in = ByteBuffer.wrap(bytes);
    CharBuffer out = CharBuffer.allocate(bytes.length);
    while (decoder.decode(in, out, true).isError()) {
      out.put((char) (STRAY + Byte.toUnsignedInt(in.get())));
    }
    return out.flip().toString();
  }

  static byte[] of(String text) {
    var out = new ByteArrayOutputStream(text.length());
    int copied = 0;
    for (int at = 0; at < text.length(); at = text.offsetByCodePoints(at, 1)) {
      if (isStray(text.codePointAt(at))) {
        out.writeBytes(text.substring(copied, at).getBytes(UTF_8));
        out.write(text.charAt(at) - STRAY);
        copied = at + 1;
      }
    }
    out.writeBytes(text.substring(copied).getBytes(UTF_8));
    return out.toByteArray();
  }

  static boolean isStray(int codePoint) {
    return codePoint >= STRAY + 0x80 && codePoint <= STRAY + 0xFF;
  }
}
