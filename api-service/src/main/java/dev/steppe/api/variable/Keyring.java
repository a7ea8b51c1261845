package dev.steppe.api.variable;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steppe.api.platform.error.Refusal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.SecretKey;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Component;

/** The keys that this server holds: those of its key file, and the root keys that it has opened. */
@Component
class Keyring {
  private static final byte FORMAT = 1;
  private static final int NONCE_BYTES = 12;
  private static final int HEADER_BYTES = 1 + NONCE_BYTES;
  private static final int TAG_BITS = 128;
  private static final int ID_BYTES = 8;

  private final String file;
  private final Map<String, SecretKey> keys = new ConcurrentHashMap<>();
  private volatile @Nullable String firstOfFile;
  private final SecureRandom random = new SecureRandom();

  Keyring(@Value("${" + KeyFile.PROPERTY + ":}") String file) {
    this.file = file;
    readFile();
  }

  /** Takes up the keys that the file has gained. */
  final void readFile() {
    if (!file.isEmpty()) {
      List<String> ids = KeyFile.read(Path.of(file)).stream().map(this::add).toList();
      firstOfFile = ids.getFirst();
    }
  }

  /** Returns the key's ID. */
  final String add(byte[] key) {
    String id = idOf(key);
    keys.put(id, new SecretKeySpec(key, "AES"));
    return id;
  }

  Set<String> ids() {
    return keys.keySet();
  }

  /** The ID of the file's first key. */
  String currentId() {
    String id = firstOfFile;
    if (id == null) {
      throw new Refusal(
          Refusal.Kind.UNAVAILABLE,
          "This server has no key to encrypt variables with. Start it with -variable-key-file.");
    }
    return id;
  }

  byte[] seal(String namespace, String path, String keyId, byte[] plain) {
    byte[] header = new byte[HEADER_BYTES];
    random.nextBytes(header);
    header[0] = FORMAT;
    try {
      byte[] body = cipher(Cipher.ENCRYPT_MODE, keyId, header, namespace, path).doFinal(plain);
      return ByteBuffer.allocate(HEADER_BYTES + body.length).put(header).put(body).array();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("AES-GCM is not available", e);
    }
  }

  byte[] open(String namespace, String path, String keyId, byte[] sealed) {
    if (sealed.length <= HEADER_BYTES || sealed[0] != FORMAT) {
      throw new Refusal(
          Refusal.Kind.UNAVAILABLE,
          "The variable \"%s\" is in a format that this server does not read.".formatted(path));
    }
    try {
      return cipher(Cipher.DECRYPT_MODE, keyId, sealed, namespace, path)
          .doFinal(sealed, HEADER_BYTES, sealed.length - HEADER_BYTES);
    } catch (GeneralSecurityException _) {
      throw new Refusal(
          Refusal.Kind.UNAVAILABLE,
          "The variable \"%s\" cannot be decrypted: its row in the database was altered."
              .formatted(path));
    }
  }

  static Refusal lacking(String keyId) {
    return new Refusal(
        Refusal.Kind.UNAVAILABLE,
        "Variables are encrypted with the key %s, which this server does not have. Nothing was changed. Start it with the -variable-key-file that holds that key."
            .formatted(keyId));
  }

  /** The namespace and path are authenticated, so a row cannot be copied to where others read. */
  private Cipher cipher(int mode, String keyId, byte[] header, String namespace, String path)
      throws GeneralSecurityException {
    SecretKey key = keys.get(keyId);
    if (key == null) {
      throw lacking(keyId);
    }
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(mode, key, new GCMParameterSpec(TAG_BITS, header, 1, NONCE_BYTES));
    cipher.updateAAD((FORMAT + "\0" + namespace + "\0" + path).getBytes(UTF_8));
    return cipher;
  }

  private static String idOf(byte[] key) {
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(key, mac.getAlgorithm()));
      return HexFormat.of().formatHex(mac.doFinal("steppe key id".getBytes(UTF_8)), 0, ID_BYTES);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("HMAC-SHA256 is not available", e);
    }
  }
}
