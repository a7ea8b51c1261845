package dev.steppe.api.namespace;

import java.util.List;
import org.springframework.data.repository.ListCrudRepository;

interface NamespaceRows extends ListCrudRepository<NamespaceRow, String> {
  List<NamespaceRow> findByOrderByName();
}
