package dev.steppe.api.job;

import java.util.Collection;
import java.util.List;
import java.util.UUID;
import org.springframework.data.repository.NoRepositoryBean;
import org.springframework.data.repository.Repository;

/** The ways to look for a {@link JobOwnedRow}. */
@NoRepositoryBean
public interface JobOwnedRows<R extends JobOwnedRow<?>> extends Repository<R, UUID> {

  List<R> findByIdIn(Collection<UUID> ids);

  List<R> findByIdBetweenOrderById(UUID first, UUID last);

  List<R> findByNamespaceAndJobIdOrderByCreateIndexDesc(String namespace, String jobId);
}
