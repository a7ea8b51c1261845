package dev.steppe.api.namespace;

import dev.steppe.api.platform.db.DocumentRow;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

@Entity
@Table(name = "quota")
class QuotaRow extends DocumentRow<Quota> {
  @Id String name = "";

  QuotaRow() {
    super(Quota.class);
  }
}
