package dev.steppe.ui.allocation;

import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.allocation.StoredAllocation;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.core.acl.Capability;
import java.util.UUID;
import org.springframework.stereotype.Component;

/** Finds an allocation for a viewer who may do something with it. */
@Component
public class AllocationAccess {
  private final Allocations allocations;

  AllocationAccess(Allocations allocations) {
    this.allocations = allocations;
  }

  public StoredAllocation require(UUID id, Capability capability) {
    Caller.current().requireSomewhere(capability);
    StoredAllocation stored = allocations.get(id);
    Caller.current().require(capability, stored.allocation().job().namespace());
    return stored;
  }
}
