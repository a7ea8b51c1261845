package dev.steppe.api.namespace;

import dev.steppe.api.platform.db.Commit;

/** Keeps what depends on quotas in step with them. */
public interface QuotaListener {
  /** Called within the commit that changed a quota's limits, or which namespaces have it. */
  void quotasChanged(Commit commit);
}
