package dev.steppe.api.variable;

import org.springframework.stereotype.Component;

/** Encrypts what other features keep secret, under the keys of the variables. */
@Component
public class Sealer {
  private final Keyring keyring;
  private final RootKeys rootKeys;

  /** Bytes that only the key with that ID opens. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  public record Sealed(String keyId, byte[] bytes) {}

  Sealer(Keyring keyring, RootKeys rootKeys) {
    this.keyring = keyring;
    this.rootKeys = rootKeys;
  }

  /** Whether this server has a key file. */
  public boolean hasKey() {
    return !keyring.ids().isEmpty();
  }

  /** Call within the commit that stores the result. It opens only for the same kind and name. */
  public Sealed seal(String kind, String name, byte[] plain) {
    String keyId = rootKeys.active();
    return new Sealed(keyId, keyring.seal(apart(kind), name, keyId, plain));
  }

  public byte[] open(String kind, String name, Sealed sealed) {
    return keyring.open(apart(kind), name, rootKeys.load(sealed.keyId()), sealed.bytes());
  }

  /** No namespace has a slash in its name, so nothing here can pass for a variable. */
  private static String apart(String kind) {
    return "/" + kind;
  }
}
