package dev.steppe.api.acl;

import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.springframework.data.repository.ListCrudRepository;

interface TokenRows extends ListCrudRepository<TokenRow, UUID> {

  List<TokenRow> findBySuspendedTrueOrderByAccessor();

  boolean existsByExpiresAtBefore(Instant cutoff);

  void deleteByExpiresAtBefore(Instant cutoff);

  long countByAccountAndExpiresAtAfter(String account, Instant now);
}
