package dev.steppe.jobspec.hcl.function;

import dev.steppe.jobspec.hcl.value.ValueException;
import java.math.BigInteger;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.spec.RSAPrivateKeySpec;
import java.util.stream.Collectors;
import javax.crypto.Cipher;

/** {@code rsadecrypt(ciphertext, key)}: PKCS #1 v1.5, with a key in PKCS #1's own PEM form. */
final class Rsa {
  private static final String HEADER = "-----BEGIN RSA PRIVATE KEY-----";
  private static final int MAX_BITS = 4096;
  private static final int STEPS_PER_DECRYPTION = 150_000;
  private static final int SEQUENCE = 0x30;
  private static final int INTEGER = 0x02;

  private Rsa() {}

  // Nomad's function fixes the padding, so a safer one is not ours to choose.
  @SuppressWarnings("InsecureCryptoUsage")
  static String decrypt(Arguments in) {
    byte[] ciphertext = in.read(0, _ -> EncodingFunctions.fromBase64(in.string(0)));
    RSAPrivateKeySpec key = in.read(1, _ -> key(in.string(1)));
    in.budget().spend((long) STEPS_PER_DECRYPTION * key.getModulus().bitLength() / MAX_BITS);
    try {
      Cipher cipher = Cipher.getInstance("RSA/ECB/PKCS1Padding");
      cipher.init(Cipher.DECRYPT_MODE, KeyFactory.getInstance("RSA").generatePrivate(key));
      return EncodingFunctions.utf8(
          cipher.doFinal(ciphertext), "the decrypted bytes are not UTF-8 text");
    } catch (GeneralSecurityException | ArithmeticException _) {
      throw new ValueException("this key does not decrypt the text");
    }
  }

  private static RSAPrivateKeySpec key(String pem) {
    int start = pem.indexOf(HEADER);
    if (start < 0 || pem.contains("ENCRYPTED")) {
      throw new ValueException(
          "a key that starts with " + HEADER + " and has no passphrase is required");
    }
    String body =
        pem.substring(start + HEADER.length())
            .lines()
            .map(String::strip)
            .takeWhile(line -> !line.startsWith("-----"))
            .collect(Collectors.joining());
    try {
      ByteBuffer fields =
          ByteBuffer.wrap(element(ByteBuffer.wrap(EncodingFunctions.fromBase64(body)), SEQUENCE));
      element(fields, INTEGER); // The version.
      var modulus = new BigInteger(1, element(fields, INTEGER));
      element(fields, INTEGER); // The public exponent.
      var exponent = new BigInteger(1, element(fields, INTEGER));
      if (Math.max(modulus.bitLength(), exponent.bitLength()) > MAX_BITS) {
        throw new ValueException("the key may have at most " + MAX_BITS + " bits");
      }
      return new RSAPrivateKeySpec(modulus, exponent);
    } catch (BufferUnderflowException _) {
      throw new ValueException("the key is cut short");
    }
  }

  /** The contents of the next DER element. */
  private static byte[] element(ByteBuffer der, int tag) {
    int found = der.get();
    int first = Byte.toUnsignedInt(der.get());
    if (found != tag || first == 0x80 || first > 0x82) {
      throw new ValueException("the key is damaged");
    }
    byte[] contents =
        new byte
            [first < 0x80 ? first : first == 0x81 ? Byte.toUnsignedInt(der.get()) : der.getChar()];
    der.get(contents);
    return contents;
  }
}
