package dev.steppe.api.acl;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.springframework.data.repository.ListCrudRepository;

interface RoleRows extends ListCrudRepository<RoleRow, UUID> {
  List<RoleRow> findByOrderByName();

  List<RoleRow> findByIdInOrderByName(Collection<UUID> ids);

  Optional<RoleRow> findByName(String name);
}
