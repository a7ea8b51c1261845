package dev.steppe.api.acl;

import java.util.Collection;
import java.util.List;
import org.springframework.data.repository.ListCrudRepository;

interface PolicyRows extends ListCrudRepository<PolicyRow, String> {
  List<PolicyRow> findByOrderByName();

  List<PolicyRow> findByNameInOrderByName(Collection<String> names);

  List<PolicyRow> findByBoundNamespaceOrderByName(String namespace);
}
