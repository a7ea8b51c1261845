package dev.steppe.api.identity;

import java.util.List;
import java.util.Optional;
import org.springframework.data.jpa.repository.NativeQuery;
import org.springframework.data.repository.ListCrudRepository;

interface SigningKeyRows extends ListCrudRepository<SigningKeyRow, String> {
  Optional<SigningKeyRow> findByRetiredAtIsNull();

  /** No identity outlasts its allocation, and these keys signed for none that still runs. */
  @NativeQuery(
      """
      SELECT * FROM signing_key WHERE retired_at IS NOT NULL AND NOT EXISTS
        (SELECT FROM allocation WHERE holds_resources AND allocation.created_at <= retired_at)\
      """)
  List<SigningKeyRow> findSpent();
}
