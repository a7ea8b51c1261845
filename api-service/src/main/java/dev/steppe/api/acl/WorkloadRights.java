package dev.steppe.api.acl;

import dev.steppe.api.platform.db.Stored;
import dev.steppe.core.acl.Permissions;
import dev.steppe.core.acl.WorkloadScope;
import java.util.List;
import java.util.function.Function;
import org.springframework.stereotype.Component;

/** What tasks may do by their identity alone, and by the policies that are bound to them. */
@Component
public class WorkloadRights {
  private final Policies policies;

  WorkloadRights(Policies policies) {
    this.policies = policies;
  }

  public Permissions of(WorkloadScope task) {
    return in(task.namespace()).apply(task);
  }

  /** For the tasks of one namespace, with one look at its policies. */
  public Function<WorkloadScope, Permissions> in(String namespace) {
    List<Stored<Policy>> bound = policies.boundIn(namespace);
    return task -> policies.permissionsOf(Policies.covering(bound, task)).heldBy(task);
  }
}
