package dev.steppe.api.node;

import dev.steppe.api.platform.db.Commit;
import java.util.UUID;

/** Keeps what depends on nodes in step with them. */
public interface NodeListener {
  /** Called within the commit that changed the node, after its row is written. */
  void nodeChanged(Commit commit, UUID node);
}
