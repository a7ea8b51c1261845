package dev.steppe.api.variable;

import dev.steppe.api.platform.db.Commit;

/** Keeps something under the root key, and must let go of the old key when there is a new one. */
public interface RotationListener {
  /** Called within the commit that makes the new key the active one. */
  void rootKeyRotated(Commit commit);
}
