package dev.steppe.api.node;

import dev.steppe.api.platform.db.Commit;
import dev.steppe.core.cluster.Node;
import java.util.List;

/** Keeps what depends on nodes in step with them. */
public interface NodeListener {
  /** Called within the commit that changed the nodes, after their rows are written. */
  void nodesChanged(Commit commit, List<Node> nodes);
}
