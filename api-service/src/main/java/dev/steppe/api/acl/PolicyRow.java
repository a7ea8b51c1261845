package dev.steppe.api.acl;

import dev.steppe.api.platform.db.DocumentRow;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import org.jspecify.annotations.Nullable;

@Entity
@Table(name = "acl_policy")
class PolicyRow extends DocumentRow<Policy> {
  @Id String name = "";
  @Nullable String boundNamespace;

  PolicyRow() {
    super(Policy.class);
  }
}
