package dev.steppe.api.scheduling;

import dev.steppe.api.namespace.Namespaces;
import dev.steppe.api.platform.db.Commit;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.placement.Fleet;
import org.springframework.stereotype.Component;

/** Keeps a namespace's jobs to its pools, drivers and network modes. */
@Component
record NamespaceAdmission(Namespaces namespaces) implements JobAdmission {
  @Override
  public void check(JobState state, Fleet fleet) {
    namespaces
        .find(state.key().namespace())
        .ifPresent(found -> found.value().admit(state.current().expanded()));
  }

  @Override
  public void admitted(Commit commit, JobState state, Fleet fleet) {}
}
