package dev.steppe.api.acl;

import dev.steppe.core.acl.WorkloadScope;
import java.util.Optional;

/** Tells which task presents an identity. */
public interface IdentityVerifier {
  /**
   * Empty unless the servers signed it for this API, it is in date, and its allocation still runs.
   */
  Optional<WorkloadScope> holderOf(String token);
}
