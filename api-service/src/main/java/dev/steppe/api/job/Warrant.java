package dev.steppe.api.job;

import dev.steppe.api.platform.db.Commit;

/** What lets a change into a namespace that requires approval. */
public interface Warrant {
  /** Called within the change's own commit, so that it serves once. It may still refuse. */
  void spend(Commit commit);
}
