package dev.steppe.api.namespace;

import java.util.List;
import org.springframework.data.repository.ListCrudRepository;

interface NamespaceRows extends ListCrudRepository<NamespaceRow, String> {
  List<NamespaceRow> findByOrderByName();

  /** So that SQL in the same commit sees it. */
  <S extends NamespaceRow> S saveAndFlush(S row);
}
