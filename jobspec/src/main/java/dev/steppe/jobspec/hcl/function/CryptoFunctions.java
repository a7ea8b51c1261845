package dev.steppe.jobspec.hcl.function;

import static dev.steppe.jobspec.hcl.function.FunctionDefinition.define;
import static dev.steppe.jobspec.hcl.function.FunctionDefinition.text;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import at.favre.lib.crypto.bcrypt.BCrypt;
import at.favre.lib.crypto.bcrypt.LongPasswordStrategies;
import dev.steppe.jobspec.hcl.value.Value;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import org.apache.commons.codec.digest.DigestUtils;

/** Hashes, UUIDs and decryption. */
final class CryptoFunctions {
  private static final int LEAST_COST = 4;
  private static final int DEFAULT_COST = 10;
  private static final int MAX_COST = 12;
  private static final int STEPS_PER_ROUND = 200;
  private static final int LONGEST_PASSWORD = 72;
  private static final int BYTES_PER_STEP = 8;

  private CryptoFunctions() {}

  static List<FunctionDefinition> all() {
    return List.of(
        define("bcrypt", 1, 2, CryptoFunctions::bcrypt),
        hash("md5", "MD5"),
        text("rsadecrypt", 2, Rsa::decrypt),
        hash("sha1", "SHA-1"),
        hash("sha256", "SHA-256"),
        hash("sha512", "SHA-512"),
        text("uuidv4", 0, in -> uuid(4, in.random().nextLong(), in.random().nextLong())),
        text("uuidv5", 2, CryptoFunctions::nameBasedUuid));
  }

  private static FunctionDefinition hash(String name, String algorithm) {
    return text(
        name,
        1,
        in -> HexFormat.of().formatHex(digest(algorithm, in.string(0).getBytes(UTF_8), in)));
  }

  private static byte[] digest(String algorithm, byte[] bytes, Arguments in) {
    in.budget().spend(10L + bytes.length / BYTES_PER_STEP);
    return new DigestUtils(algorithm).digest(bytes);
  }

  private static Value bcrypt(Arguments in) {
    byte[] password = in.string(0).getBytes(UTF_8);
    if (password.length > LONGEST_PASSWORD) {
      throw new ArgumentException(0, "bcrypt takes at most " + LONGEST_PASSWORD + " bytes");
    }
    int asked = in.size() == 1 ? DEFAULT_COST : in.integer(1);
    if (asked > MAX_COST) {
      throw new ArgumentException(1, "the cost may be at most " + MAX_COST);
    }
    int cost = asked < LEAST_COST ? DEFAULT_COST : asked;
    in.budget().spend((long) STEPS_PER_ROUND << cost);
    byte[] salt = new byte[BCrypt.SALT_LENGTH];
    in.random().nextBytes(salt);
    var hasher = BCrypt.with(BCrypt.Version.VERSION_2A, LongPasswordStrategies.none());
    return Value.of(new String(hasher.hash(cost, salt, password), US_ASCII));
  }

  private static String nameBasedUuid(Arguments in) {
    String namespace =
        switch (in.string(0)) {
          case "dns" -> "6ba7b810-9dad-11d1-80b4-00c04fd430c8";
          case "url" -> "6ba7b811-9dad-11d1-80b4-00c04fd430c8";
          case "oid" -> "6ba7b812-9dad-11d1-80b4-00c04fd430c8";
          case "x500" -> "6ba7b814-9dad-11d1-80b4-00c04fd430c8";
          case String other -> other.replace("urn:uuid:", "").replace("{", "").replace("}", "");
        };
    String digits = namespace.replace("-", "");
    if (digits.length() != 32 || !digits.chars().allMatch(HexFormat::isHexDigit)) {
      throw new ArgumentException(0, "dns, url, oid, x500 or a UUID is required");
    }
    byte[] name = in.string(1).getBytes(UTF_8);
    byte[] both =
        ByteBuffer.allocate(16 + name.length)
            .put(HexFormat.of().parseHex(digits))
            .put(name)
            .array();
    ByteBuffer hash = ByteBuffer.wrap(digest("SHA-1", both, in));
    return uuid(5, hash.getLong(), hash.getLong());
  }

  /** Stamps the version and the variant of RFC 9562 on 128 bits. */
  private static String uuid(long version, long high, long low) {
    return new UUID((high & ~0xF000L) | (version << 12), (low & ~(1L << 62)) | Long.MIN_VALUE)
        .toString();
  }
}
