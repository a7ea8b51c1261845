package dev.steppe.api.namespace;

import dev.steppe.api.platform.db.DocumentRow;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

@Entity
@Table(name = "namespace")
class NamespaceRow extends DocumentRow<Namespace> {
  @Id String name = "";

  NamespaceRow() {
    super(Namespace.class);
  }
}
