package dev.steppe.api.allocation;

import dev.steppe.api.platform.db.Commit;
import java.util.List;

/** Keeps state that is a function of allocations in step with them. */
public interface AllocationListener {

  /**
   * Called within the commit that changed these allocations' intents or reports, or their node,
   * after their rows are written. Everyone waits for it, so it must make no network call.
   */
  void changed(Commit commit, List<AssignedAllocation> allocations);
}
