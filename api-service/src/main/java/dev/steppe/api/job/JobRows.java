package dev.steppe.api.job;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.springframework.data.repository.Repository;

interface JobRows extends Repository<JobRow, UUID> {
  Optional<JobRow> findByNamespaceAndJobId(String namespace, String id);

  List<JobRow> findByJobIdStartingWithOrderByNamespaceAscJobIdAsc(String prefix);

  List<JobRow> findByNamespaceAndJobIdStartingWithOrderByJobId(String namespace, String prefix);

  List<JobRow> findByIncarnationBetween(UUID first, UUID last);

  List<JobRow> findByNextLaunchAtLessThanEqualOrderByNextLaunchAt(Instant now);
}
