package dev.steppe.api.platform.auth;

import dev.steppe.core.cluster.JobKey;
import java.util.UUID;

/** Objects that belong to a job, and so are guarded by the job's namespace. */
public interface JobOwned {
  In kind();

  /** Refuses an ID that names nothing. */
  JobKey jobOf(UUID id);
}
