package dev.steppe.agent.allocation;

import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.UUID;

/** The disks that allocations have left on other nodes. */
public interface RemoteDisks {
  /**
   * That of the latest allocation before this one, as an archive. Empty if it is gone, or its node
   * is down.
   *
   * @throws IOException if it may still be had
   */
  Optional<InputStream> before(UUID allocation) throws IOException, InterruptedException;
}
