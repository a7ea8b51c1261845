package dev.steppe.api.scheduling;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Knows which tags others have put on allocations' services. */
public interface OutsideTags {
  /** By allocation, then by service name. */
  Map<UUID, Map<String, List<String>>> of(Collection<UUID> allocations);
}
