package dev.steppe.api.acl;

import dev.steppe.api.platform.db.DocumentRow;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.util.UUID;

@Entity
@Table(name = "acl_role")
@SuppressWarnings("NullAway.Init") // JPA fills the fields.
class RoleRow extends DocumentRow<AclRole> {
  @Id UUID id;
  String name;

  RoleRow() {
    super(AclRole.class);
  }
}
