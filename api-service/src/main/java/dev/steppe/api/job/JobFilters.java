package dev.steppe.api.job;

import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.web.ListFilter;
import dev.steppe.core.acl.Capability;
import dev.steppe.wire.job.JobStub;
import dev.steppe.wire.json.WireNames;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** A filter tests the whole job, as in Nomad, but only for a caller who may read it. */
@Component
public class JobFilters {
  private static final Set<String> LISTED =
      Stream.of(JobStub.class.getRecordComponents()).map(WireNames::of).collect(Collectors.toSet());

  /** A list shows only whether a job has these. */
  private static final Set<String> BLOCKS = Set.of("Periodic", "ParameterizedJob");

  private final VersionTags tags;

  JobFilters(VersionTags tags) {
    this.tags = tags;
  }

  /** The jobs that the caller may list, and that the filter holds for. */
  public Predicate<StoredJob> listed(ListFilter filter, Caller caller) {
    return allowedBy(Capability.LIST_JOBS, filter, caller);
  }

  /** The same, for a route that takes another capability. */
  public Predicate<StoredJob> allowedBy(Capability needed, ListFilter filter, Caller caller) {
    boolean readsJob = !filter.selectors().stream().allMatch(JobFilters::isListed);
    boolean readsTag =
        filter.selectors().stream().anyMatch(path -> path.getFirst().equals("VersionTag"));
    return job -> {
      if (!caller.can(needed, job.key().namespace())) {
        return false;
      }
      if (readsJob) {
        caller.require(Capability.READ_JOB, job.key().namespace());
      }
      return filter.isEmpty()
          || filter.matches(JobViews.of(job, job.version(), readsTag ? tags.of(job) : Map.of()));
    };
  }

  private static boolean isListed(List<String> path) {
    return BLOCKS.contains(path.getFirst()) ? path.size() == 1 : LISTED.contains(path.getFirst());
  }
}
